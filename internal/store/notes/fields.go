package notes

import (
	"strings"

	"github.com/tidwall/gjson"
)

// fields is a record's members. Most of a large transcript is long strings, and
// jumping from quote to quote reads those several times as fast as a general parser.
type fields []field

type field struct{ name, raw string }

func fieldsOf(record Record) fields { return appendFields(nil, record) }

// appendFields relies on the record being valid JSON.
func appendFields(f fields, record Record) fields {
	for next, rest := cutField(record.Line); next.raw != ""; next, rest = cutField(rest) {
		f = append(f, next)
	}
	return f
}

// headSize counts v, ord, id and kind, with which ctx starts every record.
const headSize = 4

// headOf is appendFields, but may stop once it has what identifies the record.
func headOf(f fields, line string) fields {
	for next, rest := cutField(line); next.raw != ""; next, rest = cutField(rest) {
		if f = append(f, next); len(f) == headSize && f.raw("v") != "" && f.raw("id") != "" && f.raw("kind") != "" {
			break
		}
	}
	return f
}

// cutField returns the next member of an object, or the zero field.
func cutField(text string) (next field, rest string) {
	start := strings.IndexByte(text, '"')
	if start < 0 {
		return field{}, ""
	}
	name := text[start : start+stringLength(text[start:])]
	for rest = text[start+len(name):]; rest[0] == ':' || rest[0] <= ' '; {
		rest = rest[1:]
	}
	value := rest[:valueLength(rest)]
	return field{unquote(name), value}, rest[len(value):]
}

func valueLength(text string) int {
	switch text[0] {
	case '"':
		return stringLength(text)
	case '{', '[':
		return nestedLength(text)
	}
	return strings.IndexAny(text, ",} \t\r")
}

func nestedLength(text string) int {
	for end, depth := 0, 0; ; {
		switch end += strings.IndexAny(text[end:], `"{[]}`); text[end] {
		case '"':
			end += stringLength(text[end:])
		case '{', '[':
			end, depth = end+1, depth+1
		default:
			if end, depth = end+1, depth-1; depth == 0 {
				return end
			}
		}
	}
}

// stringLength returns the length of the string that text starts with, quotes included.
func stringLength(text string) int {
	for end := 0; ; {
		end += 1 + strings.IndexByte(text[end+1:], '"')
		backslashes := 0
		for text[end-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return end + 1
		}
	}
}

func unquote(raw string) string {
	rest := raw[1 : len(raw)-1]
	if !strings.Contains(rest, `\`) {
		return rest
	}
	var text strings.Builder
	text.Grow(len(rest))
	for {
		plain, escaped, found := strings.Cut(rest, `\`)
		if text.WriteString(plain); !found {
			return text.String()
		}
		common := strings.IndexByte(`nt"\r`, escaped[0])
		if common < 0 {
			return gjson.Parse(raw).Str
		}
		text.WriteByte("\n\t\"\\\r"[common])
		rest = escaped[1:]
	}
}

func (f fields) raw(name string) string {
	for i := range f {
		if f[i].name == name {
			return f[i].raw
		}
	}
	return ""
}

func (f fields) text(name string) string {
	if raw := f.raw(name); strings.HasPrefix(raw, `"`) {
		return unquote(raw)
	}
	return ""
}

// start is text, cut after about limit stored bytes.
func (f fields) start(name string, limit int) string {
	raw := f.raw(name)
	if len(raw) <= limit || raw[0] != '"' {
		return f.text(name)
	}
	// A space is in no escape and in no other character.
	end := strings.IndexByte(raw[limit:], ' ')
	if end < 0 {
		return unquote(raw)
	}
	return unquote(raw[:limit+end] + ` ..."`)
}

func (f fields) get(name string) gjson.Result { return gjson.Parse(f.raw(name)) }
func (f fields) number(name string) int64     { return f.get(name).Int() }
