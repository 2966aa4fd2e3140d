package lazyjson

import (
	"iter"
	"math"
	"strconv"
	"time"
)

// A Value is a part of a parsed document. The zero Value stands for one that is
// missing. Asking a value for the wrong type gives that type's zero.
type Value struct {
	parser *Parser
	index  int32
}

// Raw returns the value's JSON text, which is not a copy.
func (v Value) Raw() []byte {
	if v.parser == nil {
		return nil
	}
	n := v.parser.nodes[v.index]
	return v.parser.data[n.start:n.end]
}

func (v Value) first() byte {
	if v.parser == nil {
		return 0
	}
	return v.parser.data[v.parser.nodes[v.index].start]
}

// Exists reports whether the value is present and not null.
func (v Value) Exists() bool { return v.parser != nil && v.first() != 'n' }

// IsString reports whether the value is a string.
func (v Value) IsString() bool { return v.first() == '"' }

// IsObject reports whether the value is an object.
func (v Value) IsObject() bool { return v.first() == '{' }

// IsArray reports whether the value is an array.
func (v Value) IsArray() bool { return v.first() == '[' }

// Bool reports whether the value is true.
func (v Value) Bool() bool { return v.first() == 't' }

// Word returns a string's bytes without copying or unescaping them. It is for
// names and ids: switch string(v.Word()) does not allocate.
func (v Value) Word() []byte {
	if !v.IsString() {
		return nil
	}
	raw := v.Raw()
	return raw[1 : len(raw)-1]
}

// Is reports whether the value is the string word, written without escapes.
func (v Value) Is(word string) bool { return v.IsString() && string(v.Word()) == word }

// String returns a copy of a string's text. Lone surrogates and bytes that are
// not UTF-8 become U+FFFD.
func (v Value) String() string { return unescape(v.Word()) }

// Int returns a number's whole part, or 0 if that is out of range.
func (v Value) Int() int64 {
	if !inNumber(v.first()) {
		return 0
	}
	if n, err := strconv.ParseInt(string(v.Raw()), 10, 64); err == nil {
		return n
	}
	if f, err := strconv.ParseFloat(string(v.Raw()), 64); err == nil && math.Abs(f) < math.MaxInt64 {
		return int64(f)
	}
	return 0
}

// Float returns a number, or 0 if that is out of range.
func (v Value) Float() float64 {
	if !inNumber(v.first()) {
		return 0
	}
	if f, err := strconv.ParseFloat(string(v.Raw()), 64); err == nil {
		return f
	}
	return 0
}

// Time returns, in UTC, a string as [ParseTime] reads it, or a number of seconds
// or milliseconds since 1970.
func (v Value) Time() time.Time {
	const (
		firstMilliseconds = 100_000_000_000     // 1973 in milliseconds, 5138 in seconds
		lastMilliseconds  = 253_402_300_799_999 // the end of 9999
	)
	switch n := v.Int(); {
	case n > lastMilliseconds:
	case n >= firstMilliseconds:
		return time.UnixMilli(n).UTC()
	case n > 0:
		return time.Unix(n, 0).UTC()
	case v.IsString():
		return ParseTime(string(v.Word()))
	}
	return time.Time{}
}

// ParseTime reads RFC 3339 and its common misspellings, or returns the zero
// time. A time without a zone is taken to be in UTC.
func ParseTime(text string) time.Time {
	for _, local := range [...]string{"2006-01-02T15:04:05", time.DateTime, "2006-01-02T15:04", "2006-01-02 15:04", "2006/1/2 15:04:05", "2006/1/2 15:04"} {
		for _, zone := range [...]string{"Z07:00", "Z0700", "Z07", " Z0700", " Z07:00", " UTC", ""} {
			if t, err := time.Parse(local+zone, text); err == nil {
				return t.UTC()
			}
		}
	}
	return time.Time{}
}

// Get follows a path of keys through objects.
func (v Value) Get(path ...string) Value {
	for _, key := range path {
		v = v.field(key)
	}
	return v
}

// Any returns the value of the first of keys that exists.
func (v Value) Any(keys ...string) Value {
	for _, key := range keys {
		if field := v.field(key); field.Exists() {
			return field
		}
	}
	return Value{}
}

func (v Value) field(key string) Value {
	if !v.IsObject() {
		return Value{}
	}
	nodes, data := v.parser.nodes, v.parser.data
	for i, end := v.index+1, nodes[v.index].next; i < end; i = nodes[i+1].next {
		if n := nodes[i]; int(n.end-n.start) == len(key)+2 && string(data[n.start+1:n.end-1]) == key {
			return Value{v.parser, i + 1}
		}
	}
	return Value{}
}

// Items yields an array's elements.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if !v.IsArray() {
			return
		}
		nodes := v.parser.nodes
		for i := v.index + 1; i < nodes[v.index].next; i = nodes[i].next {
			if !yield(Value{v.parser, i}) {
				return
			}
		}
	}
}

// Fields yields an object's keys and values.
func (v Value) Fields() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if !v.IsObject() {
			return
		}
		nodes := v.parser.nodes
		for i := v.index + 1; i < nodes[v.index].next; i = nodes[i+1].next {
			if !yield(Value{v.parser, i}.String(), Value{v.parser, i + 1}) {
				return
			}
		}
	}
}

// Embedded returns the document that a string holds, as a call's arguments
// often are. Any other value is returned as it is.
func (v Value) Embedded() Value {
	if !v.IsString() {
		return v
	}
	return Parse([]byte(v.String()))
}
