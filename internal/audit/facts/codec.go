package facts

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
)

var errDamagedDigest = errors.New("a session's digest is damaged")

// Bytes encodes the digest. Decoding thousands as JSON would take longer than
// all the rest of a repeated audit.
func (d Digest) Bytes() []byte {
	var c codec
	d.visit(&c)
	return binary.BigEndian.AppendUint32(c.data, crc32.ChecksumIEEE(c.data))
}

// ParseDigest decodes what [Digest.Bytes] made.
func ParseDigest(data []byte) (Digest, error) {
	end := len(data) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return Digest{}, errDamagedDigest
	}
	var d Digest
	c := codec{reading: true, data: data[:end]}
	if d.visit(&c); c.failed || len(c.data) > 0 {
		return Digest{}, errDamagedDigest
	}
	return d, nil
}

func (d *Digest) visit(c *codec) {
	visitEach(c, &d.Turns, func(g *TurnGroup) {
		c.texts(&g.Model, &g.Requested, (*string)(&g.Basis))
		c.numbers(&g.Day, &g.Count, &g.Input, &g.Output, &g.CacheRead, &g.CacheWrite, &g.Nano)
		c.flag(&g.AtLeast)
	})
	visitEach(c, &d.Calls, func(g *CallGroup) {
		c.texts(&g.Tool, &g.Target, (*string)(&g.Category), (*string)(&g.Cause))
		c.numbers(&g.Day, (*int64)(&g.Marks), &g.Count, &g.Timed, &g.TotalMS, &g.MaxMS)
	})
}

// A codec writes the values that it is shown, or reads into them.
type codec struct {
	reading, failed bool
	data            []byte
}

func visitEach[Item any](c *codec, items *[]Item, visit func(*Item)) {
	if n := c.length(len(*items)); c.reading && n > 0 {
		*items = make([]Item, n)
	}
	for i := range *items {
		visit(&(*items)[i])
	}
}

func (c *codec) numbers(values ...*int64) {
	for _, value := range values {
		if !c.reading {
			c.data = binary.AppendVarint(c.data, *value)
		} else if read, size := binary.Varint(c.data); size > 0 {
			*value, c.data = read, c.data[size:]
		} else {
			c.failed = true
		}
	}
}

func (c *codec) flag(value *bool) {
	var number int64
	if *value {
		number = 1
	}
	c.numbers(&number)
	*value = number != 0
}

func (c *codec) texts(values ...*string) {
	for _, value := range values {
		if n := c.length(len(*value)); c.reading {
			*value, c.data = string(c.data[:n]), c.data[n:]
		} else {
			c.data = append(c.data, *value...)
		}
	}
}

func (c *codec) length(n int) int {
	length := int64(n)
	if c.numbers(&length); c.reading && (length < 0 || length > int64(len(c.data))) {
		c.failed = true
		return 0
	}
	return int(length)
}
