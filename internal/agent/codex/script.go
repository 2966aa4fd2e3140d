package codex

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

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
	tokenComputed // a regular expression, or a part of a template with a placeholder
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

// literalAt returns the object literal at i as JSON, or "" if a part of it is computed.
func (s scriptReader) literalAt(i int) string {
	var text strings.Builder
	for depth := 0; i < len(s.tokens); i++ {
		switch t := s.tokens[i]; {
		case t.kind == tokenString, t.kind == tokenWord && s.at(i+1).is(":"):
			quoted, _ := json.Marshal(t.text) // a string never fails
			text.Write(quoted)
		case t.kind == tokenWord && t.text == "true":
			text.WriteString(t.text)
		case t.kind == tokenWord:
			text.WriteString("null")
		case t.is(",") && (s.at(i+1).is("}") || s.at(i+1).is("]")):
		case t.kind == tokenSymbol && strings.Contains("{}[],:", t.text):
			text.WriteString(t.text)
			depth += strings.Count(t.text, "{") - strings.Count(t.text, "}")
		default:
			return ""
		}
		if depth == 0 {
			break
		}
	}
	return text.String()
}

// tokenize stops at the first error, since such a script never ran.
func tokenize(script string) (tokens []token) {
	lexer := js.NewLexer(parse.NewInputString(script))
	for previous := js.SemicolonToken; ; {
		kind, data := lexer.Next()
		if (kind == js.DivToken || kind == js.DivEqToken) && startsValue(previous) {
			kind, data = lexer.RegExp()
		}
		switch text, last := string(data), len(tokens)-1; {
		case kind == js.ErrorToken:
			return append(tokens, token{kind: tokenComputed})
		case kind == js.WhitespaceToken || kind == js.LineTerminatorToken || kind == js.CommentToken || kind == js.CommentLineTerminatorToken:
			continue
		case kind == js.TemplateToken && last >= 2 && tokens[last-2].text == "String" && tokens[last].text == "raw":
			tokens = append(tokens[:last-2], token{tokenString, text[1 : len(text)-1]})
		case kind == js.StringToken || kind == js.TemplateToken:
			tokens = append(tokens, token{tokenString, unescaped(text[1 : len(text)-1])})
		case js.IsIdentifierName(kind) || js.IsNumeric(kind):
			tokens = append(tokens, token{tokenWord, text})
		case js.IsPunctuator(kind) || js.IsOperator(kind):
			tokens = append(tokens, token{tokenSymbol, text})
		default:
			tokens = append(tokens, token{kind: tokenComputed})
		}
		previous = kind
	}
}

// startsValue reports whether a slash after a token opens a regular expression.
func startsValue(after js.TokenType) bool {
	closes := slices.Contains([]js.TokenType{js.CloseParenToken, js.CloseBracketToken, js.IncrToken, js.DecrToken}, after)
	return after == js.ReturnToken || after == js.TemplateStartToken || !closes && (js.IsPunctuator(after) || js.IsOperator(after))
}

// unescaped returns a string literal's value, which the lexer does not give.
func unescaped(text string) string {
	var value strings.Builder
	for {
		at := strings.IndexByte(text, '\\')
		if at < 0 || at == len(text)-1 {
			return value.String() + text
		}
		char, length := unescape(text[at:])
		value.WriteString(text[:at])
		value.WriteString(char)
		text = text[at+length:]
	}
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
