package notes

import (
	"bytes"
	"unsafe"

	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// fields is a record's members. Most of a large transcript is long strings, and
// only those that are asked for are decoded.
type fields struct{ lazyjson.Value }

func fieldsOf(record Record) fields { return readFields(new(lazyjson.Parser), record) }

// readFields lends the line's own bytes to the parser, which only reads. The
// fields last until the parser's next use.
func readFields(parser *lazyjson.Parser, record Record) fields {
	value, _ := parser.Next(unsafe.Slice(unsafe.StringData(record.Line), len(record.Line)))
	return fields{value}
}

// text returns a part of the line itself, unless there are escapes to decode.
func (f fields) text(name string) string {
	value := f.Get(name)
	if word := value.Word(); bytes.IndexByte(word, '\\') < 0 {
		return unsafe.String(unsafe.SliceData(word), len(word))
	}
	return value.String()
}

func (f fields) number(name string) int64 { return f.Get(name).Int() }

// start is text, cut after about limit stored bytes.
func (f fields) start(name string, limit int) string {
	value := f.Get(name)
	raw := value.Raw()
	// A space is in no escape and in no other character.
	space := bytes.IndexByte(raw[min(limit, len(raw)):], ' ')
	if space < 0 || !value.IsString() {
		return f.text(name)
	}
	end := limit + space
	return lazyjson.Parse(append(raw[:end:end], ` ..."`...)).String()
}
