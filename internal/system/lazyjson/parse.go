// Package lazyjson reads JSON in one pass and copies nothing until asked.
//
// Most of an agent's log is text that ctx drops. A [Parser] checks a record's
// structure and notes where each value lies, leaping over strings, so that a
// look-up costs a few comparisons and only the wanted strings are unescaped.
package lazyjson

import (
	"bytes"
	"math"
)

// Limits on one document, which bound the stack and the index.
const (
	MaxDepth  = 512
	MaxValues = 1 << 20
)

// A node is a key or a value. Its children follow it, up to the node next.
type node struct{ start, end, next int32 }

// A Parser indexes one document at a time, and reuses its memory.
type Parser struct {
	data  []byte
	nodes []node
}

// Parse returns the value that is the whole of data, or the zero Value.
func Parse(data []byte) Value {
	value, rest := new(Parser).Next(data)
	if len(rest) > 0 {
		return Value{}
	}
	return value
}

// Next returns the value at the start of data, and what follows it and any
// white space. The value lasts until the next call. If there is no whole value
// within the limits, Next returns the zero Value and data.
func (p *Parser) Next(data []byte) (value Value, rest []byte) {
	if len(data) > math.MaxInt32 {
		return Value{}, data
	}
	p.data, p.nodes = data, p.nodes[:0]
	end := p.value(p.space(0), 0)
	if end == invalid {
		return Value{}, data
	}
	return Value{parser: p}, data[p.space(end):]
}

// invalid takes the place of an offset where the syntax is wrong.
const invalid = -1

func (p *Parser) space(i int) int {
	for i < len(p.data) && p.data[i] <= ' ' && isSpace(p.data[i]) {
		i++
	}
	return i
}

func isSpace(b byte) bool { return b == ' ' || b == '\n' || b == '\r' || b == '\t' }

func (p *Parser) at(i int, b byte) bool { return i < len(p.data) && p.data[i] == b }

// value indexes the value at i, and returns where it ends.
func (p *Parser) value(i, depth int) int {
	if i >= len(p.data) || depth > MaxDepth || len(p.nodes) >= MaxValues {
		return invalid
	}
	index := len(p.nodes)
	p.nodes = append(p.nodes, node{})
	var end int
	switch p.data[i] {
	case '"':
		end = stringEnd(p.data, i)
	case '{':
		end = p.members(i, depth, '}')
	case '[':
		end = p.members(i, depth, ']')
	default:
		end = scalarEnd(p.data, i)
	}
	p.nodes[index] = node{int32(i), int32(end), int32(len(p.nodes))}
	return end
}

// members indexes the content of the object or array that opens at i.
func (p *Parser) members(i, depth int, closer byte) int {
	if i = p.space(i + 1); p.at(i, closer) {
		return i + 1
	}
	for {
		if closer == '}' {
			if i = p.key(i); i == invalid {
				return invalid
			}
		}
		if i = p.value(i, depth+1); i == invalid {
			return invalid
		}
		if i = p.space(i); p.at(i, closer) {
			return i + 1
		}
		if !p.at(i, ',') {
			return invalid
		}
		i = p.space(i + 1)
	}
}

// key indexes the key at i, and returns where its value starts.
func (p *Parser) key(i int) int {
	if !p.at(i, '"') {
		return invalid
	}
	end := stringEnd(p.data, i)
	if end == invalid {
		return invalid
	}
	p.nodes = append(p.nodes, node{int32(i), int32(end), int32(len(p.nodes) + 1)})
	if i = p.space(end); !p.at(i, ':') {
		return invalid
	}
	return p.space(i + 1)
}

func stringEnd(data []byte, i int) int {
	for {
		n := bytes.IndexByte(data[i+1:], '"')
		if n < 0 {
			return invalid
		}
		if i += 1 + n; !escaped(data, i) {
			return i + 1
		}
	}
}

// escaped reports whether an odd number of backslashes comes before data[i].
func escaped(data []byte, i int) bool {
	odd := false
	for i--; i >= 0 && data[i] == '\\'; i-- {
		odd = !odd
	}
	return odd
}

func scalarEnd(data []byte, start int) int {
	for _, word := range [...]string{"false", "true", "null"} {
		if end := start + len(word); data[start] == word[0] && end <= len(data) && string(data[start:end]) == word {
			return end
		}
	}
	end := start
	for end < len(data) && inNumber(data[end]) {
		end++
	}
	if end == start || !isDigit(data[end-1]) {
		return invalid
	}
	return end
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func inNumber(b byte) bool {
	return isDigit(b) || b == '-' || b == '+' || b == '.' || b == 'e' || b == 'E'
}

// LastObject returns where the object that ends data would start, or -1. It
// reads backwards, so whatever comes before that object does not matter.
func LastObject(data []byte) int {
	if !bytes.HasSuffix(data, []byte("}")) {
		return invalid
	}
	depth, quoted := 0, false
	for i := len(data) - 1; i >= 0; i-- {
		switch b := data[i]; {
		case b == '"' && !escaped(data, i):
			quoted = !quoted
		case quoted:
		case b == '}':
			depth++
		case b == '{':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return invalid
}
