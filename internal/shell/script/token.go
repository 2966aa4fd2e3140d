package script

import (
	"strconv"
	"strings"
)

type tokenKind uint8

const (
	mark tokenKind = iota // one character of punctuation, or a line's end
	name
	literal
)

type token struct {
	kind tokenKind
	text string // of a literal, its value
}

// tokenize splits source into names, strings and punctuation. It knows just
// enough of Python, JavaScript and Ruby to tell where their strings are.
func tokenize(source string) []token {
	var tokens []token
	for depth := 0; source != ""; {
		b, length := source[0], nameLength(source)
		switch {
		case b == '#' || strings.HasPrefix(source, "// "):
			comment, _, _ := strings.Cut(source, "\n")
			source = source[len(comment):]
		case length < len(source) && isQuote(source[length]) && isStringPrefix(source[:length]):
			var value string
			value, source = readString(source[length:], strings.ContainsAny(source[:length], "rR"))
			tokens = append(tokens, token{literal, value})
		case length > 0:
			tokens, source = append(tokens, token{name, source[:length]}), source[length:]
		default:
			depth += strings.Count("([", source[:1]) - strings.Count(")]", source[:1])
			if b > ' ' || b == '\n' && depth <= 0 {
				tokens = append(tokens, token{mark, source[:1]})
			}
			source = source[1:]
		}
	}
	return tokens
}

func nameLength(source string) int {
	for i := range len(source) {
		if b := source[i]; b != '_' && b < 0x80 && (b < '0' || b > '9') && (b|0x20 < 'a' || b|0x20 > 'z') {
			return i
		}
	}
	return len(source)
}

func isQuote(b byte) bool {
	return b == '"' || b == '\'' || b == '`'
}

func isStringPrefix(prefix string) bool {
	return len(prefix) <= 2 && strings.Trim(prefix, "rRbBfFuU") == ""
}

// readString reads the string at the start of source. A string that is not
// closed ends with its line, since its quote may have been no quote at all.
func readString(source string, raw bool) (value, rest string) {
	quote := source[:1]
	if triple := strings.Repeat(quote, 3); quote != "`" && strings.HasPrefix(source, triple) {
		quote = triple
	}
	multiline := len(quote) == 3 || quote == "`"
	var text strings.Builder
	for rest = source[len(quote):]; rest != "" && (multiline || rest[0] != '\n'); {
		switch {
		case strings.HasPrefix(rest, quote):
			return text.String(), rest[len(quote):]
		case rest[0] != '\\' || len(rest) == 1:
			text.WriteByte(rest[0])
			rest = rest[1:]
		case raw:
			text.WriteString(rest[:2])
			rest = rest[2:]
		default:
			rest = unescape(&text, rest)
		}
	}
	return text.String(), rest
}

func unescape(text *strings.Builder, source string) (rest string) {
	if r, _, rest, err := strconv.UnquoteChar(source, 0); err == nil {
		text.WriteRune(r)
		return rest
	}
	switch b := source[1]; {
	case isQuote(b) || b == '$':
		text.WriteByte(b)
	case b != '\n':
		text.WriteString(source[:2])
	}
	return source[2:]
}
