package notes

import (
	"bytes"

	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// fields is a record's members. Most of a large transcript is long strings, and
// only those that are asked for are decoded.
type fields struct{ lazyjson.Value }

func fieldsOf(record Record) fields { return fields{lazyjson.Parse([]byte(record.Line))} }

func (f fields) text(name string) string  { return f.Get(name).String() }
func (f fields) number(name string) int64 { return f.Get(name).Int() }

// start is text, cut after about limit stored bytes.
func (f fields) start(name string, limit int) string {
	value := f.Get(name)
	raw := value.Raw()
	// A space is in no escape and in no other character.
	space := bytes.IndexByte(raw[min(limit, len(raw)):], ' ')
	if space < 0 || !value.IsString() {
		return value.String()
	}
	end := limit + space
	return lazyjson.Parse(append(raw[:end:end], ` ..."`...)).String()
}
