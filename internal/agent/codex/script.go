package codex

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/git-ctx/ctx/internal/agent/toolcall"
)

// An invocation is a use of tools.NAME(...) in a script. In code mode the model
// writes JavaScript that calls its tools. ctx never runs it, so only arguments
// that are plain strings are known.
type invocation struct {
	tool   string
	text   string            // the argument, if it is a string
	fields map[string]string // its string fields, if it is an object
	input  string            // all of it in JSON, if it holds questions or tasks or is for a server's tool
}

type tokenKind int

const (
	tokenWord tokenKind = iota
	tokenString
	tokenComputed // a template with a placeholder
	tokenSymbol
)

type token struct {
	kind tokenKind
	text string
}

func (t token) is(symbol string) bool { return t.kind == tokenSymbol && t.text == symbol }

// endsValue reports whether nothing can be joined to the value before t.
func (t token) endsValue() bool {
	return t.kind == tokenWord || t.kind == tokenSymbol && strings.Contains(",;)}", t.text)
}

// invocations lists the tool calls that a script spells out, in order.
func invocations(script string) []invocation {
	s := scriptReader{tokens: tokenize(script), constants: map[string]string{}}
	var found []invocation
	for i, t := range s.tokens {
		switch {
		case t.kind != tokenWord:
		case t.text == "const" && s.at(i+2).is("="):
			s.constants[s.at(i+1).text] = s.stringAt(i + 3)
		case t.text == "tools" && s.at(i+1).is(".") && s.at(i+3).is("("):
			use := invocation{tool: s.at(i + 2).text, text: s.stringAt(i + 4), fields: s.fieldsAt(i + 4)}
			if toolcall.Converses(use.tool) || isServed(use.tool) {
				use.input = s.literalAt(i + 4)
			}
			found = append(found, use)
		}
	}
	return found
}

type scriptReader struct {
	tokens    []token
	constants map[string]string
}

func (s scriptReader) at(i int) token {
	if i >= len(s.tokens) {
		return token{tokenSymbol, ";"}
	}
	return s.tokens[i]
}

// stringAt returns the value of the expression at i, or "" unless it is a
// literal or a constant.
func (s scriptReader) stringAt(i int) string {
	switch t := s.at(i); {
	case !s.at(i + 1).endsValue():
		return ""
	case t.kind == tokenString:
		return t.text
	case t.kind == tokenWord:
		return s.constants[t.text]
	}
	return ""
}

// fieldsAt returns the string fields of the object literal at i.
func (s scriptReader) fieldsAt(i int) map[string]string {
	// A tool's arguments are short, and an unclosed object must not cost a pass
	// over the rest of the script.
	const maxTokens = 200
	if !s.at(i).is("{") {
		return nil
	}
	fields, depth := map[string]string{}, 0
	for end := min(i+maxTokens, len(s.tokens)); i < end; i++ {
		switch t := s.tokens[i]; {
		case t.is("{"):
			depth++
		case t.is("}"):
			depth--
		case depth != 1 || !s.at(i-1).is("{") && !s.at(i-1).is(","):
		case s.at(i + 1).is(":"):
			fields[t.text] = s.stringAt(i + 2)
		case t.kind == tokenWord:
			fields[t.text] = s.stringAt(i)
		}
		if depth == 0 {
			break
		}
	}
	return fields
}

func tokenize(rest string) []token {
	var tokens []token
	for rest = strings.TrimSpace(rest); rest != ""; rest = strings.TrimLeftFunc(rest, unicode.IsSpace) {
		var next token
		switch {
		case strings.HasPrefix(rest, "//"):
			_, rest, _ = strings.Cut(rest, "\n")
			continue
		case strings.HasPrefix(rest, "/*"):
			_, rest, _ = strings.Cut(rest[2:], "*/")
			continue
		case strings.HasPrefix(rest, "String.raw`"):
			next, rest = cutString(rest[len("String.raw"):], true)
		case strings.IndexByte("\"'`", rest[0]) >= 0:
			next, rest = cutString(rest, false)
		default:
			next, rest = cutWord(rest)
		}
		tokens = append(tokens, next)
	}
	return tokens
}

func cutWord(text string) (token, string) {
	rest := strings.TrimLeftFunc(text, func(r rune) bool {
		return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r)
	})
	if len(rest) == len(text) {
		return token{tokenSymbol, text[:1]}, text[1:]
	}
	return token{tokenWord, text[:len(text)-len(rest)]}, rest
}

// cutString reads the string literal at the start of text.
func cutString(text string, raw bool) (token, string) {
	quote, rest, kind := text[0], text[1:], tokenString
	var value strings.Builder
	for rest != "" {
		switch {
		case rest[0] == quote:
			return token{kind, value.String()}, rest[1:]
		case rest[0] == '\n' && quote != '`':
			// The quote was part of something else, such as a regular expression.
			return token{kind: tokenComputed}, rest
		case rest[0] == '\\' && len(rest) > 1:
			char, length := rest[:2], 2
			if !raw {
				char, length = unescape(rest)
			}
			value.WriteString(char)
			rest = rest[length:]
			continue
		case quote == '`' && strings.HasPrefix(rest, "${"):
			kind = tokenComputed
		}
		value.WriteByte(rest[0])
		rest = rest[1:]
	}
	return token{kind: tokenComputed}, ""
}

// unescape returns what the escape at the start of text stands for, and its length.
func unescape(text string) (string, int) {
	if i := strings.IndexByte("ntrbfv0", text[1]); i >= 0 {
		return "\n\t\r\b\f\v\x00"[i : i+1], 2
	}
	if text[1] == '\n' {
		return "", 2
	}
	char, length := codePoint(text)
	if length == 0 {
		return text[1:2], 2
	}
	low, more := codePoint(text[length:])
	if pair := utf16.DecodeRune(char, low); pair != utf8.RuneError {
		return string(pair), length + more
	}
	return string(char), length
}

// codePoint reads \xHH, \uHHHH or \u{H...}. The length is 0 for anything else.
func codePoint(text string) (char rune, length int) {
	var digits string
	switch {
	case strings.HasPrefix(text, `\u{`):
		digits, _, _ = strings.Cut(text[3:min(len(text), len(`\u{10FFFF}`))], "}")
		length = len(digits) + len(`\u{}`)
	case strings.HasPrefix(text, `\u`) && len(text) >= 6:
		digits, length = text[2:6], 6
	case strings.HasPrefix(text, `\x`) && len(text) >= 4:
		digits, length = text[2:4], 4
	}
	value, err := strconv.ParseUint(digits, 16, 21)
	if err != nil || length > len(text) {
		return 0, 0
	}
	return rune(value), length
}
