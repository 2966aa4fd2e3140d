package lazyjson

import "iter"

// Tokens yields the bounds of each string, number and bracket in data. Unlike a [Parser]
// it has no limits and checks nothing, so it also reads what is damaged.
func Tokens(data []byte) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start, end := 0, 1; start < len(data); start, end = end, end+1 {
			switch b := data[start]; {
			case b == '"':
				if end = stringEnd(data, start); end == invalid {
					end = len(data)
				}
			case b == '-' || isDigit(b):
				for end < len(data) && inNumber(data[end]) {
					end++
				}
			case b != '{' && b != '}' && b != '[' && b != ']':
				continue
			}
			if !yield(start, end) {
				return
			}
		}
	}
}

// IsKey reports whether the token that ends at end is the name of a member.
func IsKey(data []byte, end int) bool {
	p := Parser{data: data}
	return p.at(p.space(end), ':')
}
