package lazyjson

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

func unescape(raw []byte) string {
	if !utf8.Valid(raw) {
		raw = bytes.ToValidUTF8(raw, []byte(string(utf8.RuneError)))
	}
	var text strings.Builder
	text.Grow(len(raw))
	for {
		i := 0
		if len(raw) == 0 || raw[0] != '\\' { // escapes come in runs, as in "\n\t\t"
			i = bytes.IndexByte(raw, '\\')
		}
		if i < 0 || i == len(raw)-1 {
			text.Write(raw)
			return text.String()
		}
		if i > 0 {
			text.Write(raw[:i])
		}
		if b := shortEscapes[raw[i+1]]; b != 0 {
			text.WriteByte(b)
			raw = raw[i+2:]
			continue
		}
		raw = writeLongEscapes(&text, raw[i:])
	}
}

var shortEscapes = [256]byte{'n': '\n', 't': '\t', 'r': '\r', 'b': '\b', 'f': '\f', '"': '"', '\\': '\\', '/': '/'}

// writeLongEscapes decodes the run of \u escapes that starts raw, and returns what
// follows. Any other backslash stands for itself.
func writeLongEscapes(text *strings.Builder, raw []byte) []byte {
	const size = len(`\u0000`)
	units := make([]uint16, 0, 32)
	for ; len(raw) >= size && raw[0] == '\\' && raw[1] == 'u'; raw = raw[size:] {
		var unit [2]byte
		if _, err := hex.Decode(unit[:], raw[2:size]); err != nil {
			break
		}
		units = append(units, binary.BigEndian.Uint16(unit[:]))
	}
	if len(units) == 0 {
		text.WriteByte('\\')
		return raw[1:]
	}
	for _, r := range utf16.Decode(units) {
		text.WriteRune(r)
	}
	return raw
}
