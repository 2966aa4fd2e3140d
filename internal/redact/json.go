package redact

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/git-ctx/ctx/internal/redact/detect"
	"github.com/git-ctx/ctx/internal/redact/judge"
	"github.com/git-ctx/ctx/internal/redact/lex"
)

// JSON redacts one record of a log. Each string is decoded, redacted and
// encoded again, and a member with a secret's name loses its value. Every
// other byte is kept, so valid JSON stays valid. Anything else is redacted as
// text. The result is record itself if nothing was found.
func (r *Redactor) JSON(record []byte) []byte {
	text := string(record)
	if !json.Valid(record) {
		return []byte(r.Text(text))
	}
	// A record may repeat a text with line numbers, or a line to a string, where
	// nothing marks its secrets.
	recurring := Redactor{isInPaths: r.isInPaths}
	w := jsonRewriter{text: text, clean: func(value string) string { return r.text(value, &recurring) }}
	if record = w.result(record); len(recurring.known) > 0 {
		w = jsonRewriter{text: string(record), clean: recurring.withoutLiterals}
		record = w.result(record)
	}
	return record
}

// result returns the text rewritten, or unchanged if there is nothing to hide.
func (w *jsonRewriter) result(unchanged []byte) []byte {
	if w.rewrite(); w.out == nil {
		return unchanged
	}
	return append(w.out, w.text[w.copied:]...)
}

// A jsonRewriter walks the tokens of valid JSON, without recursion.
type jsonRewriter struct {
	clean   func(string) string
	text    string
	out     []byte
	copied  int    // how much of text is in out
	key     string // the member that the next value belongs to
	subject string // the value of this object's "name" or "key" member
}

func (w *jsonRewriter) rewrite() {
	for i := 0; i < len(w.text); {
		switch c := w.text[i]; {
		case c == '"':
			i = w.quoted(i)
		case lex.IsDigit(c) || c == '-':
			end := lex.Skip(w.text, i, func(c byte) bool { return lex.IsDigit(c) || lex.IsOneOf(c, "+-.eE") })
			if judge.Classify(w.key) == judge.Password && end-i >= len("1234") {
				w.substitute(i, end, Marker)
			}
			i = end
		case c == '{' || c == '}':
			w.subject = ""
			fallthrough
		case c == ']':
			w.key = ""
			fallthrough
		default:
			i++
		}
	}
}

// quoted redacts the string that starts at i, and returns its end.
func (w *jsonRewriter) quoted(i int) int {
	end := stringEnd(w.text, i)
	value := w.text[i+1 : end-1]
	if strings.Contains(value, `\`) {
		value = gjson.Parse(w.text[i:end]).Str
	}
	var redacted string
	if lex.At(w.text, lex.Skip(w.text, end, func(c byte) bool { return c <= ' ' })) == ':' {
		w.key, redacted = value, w.clean(value)
	} else {
		redacted = w.value(value)
	}
	if redacted != value {
		w.substitute(i, end, redacted)
	}
	return end
}

func (w *jsonRewriter) value(value string) string {
	name := w.key
	switch {
	case strings.EqualFold(name, "name") || strings.EqualFold(name, "key"):
		w.subject = value
	case strings.EqualFold(name, "value"):
		name = w.subject
	}
	if class := judge.Classify(name); class != judge.Harmless && judge.IsSecretLiteral(value, class) {
		return Marker
	}
	if isRecordID(w.key, value) {
		return value
	}
	return w.clean(value)
}

// isRecordID reports whether a member is one of the random ids that tie a
// log's records together, which must not pass for a secret.
func isRecordID(key, value string) bool {
	isID := lex.HasWord("id call_id callId callID tool_use_id toolUseID tool_call_id toolCallId responseId response_id requestId", key)
	if !isID && (len(value) < 32 || !lex.ConsistsOf(value, lex.IsHex) || !judge.AnnouncesID(key)) {
		return false
	}
	return !detect.HasKnownSecret(value) && lex.ConsistsOf(value, lex.IsKeyByte)
}

// stringEnd returns the index after the closing quote of the string at i.
func stringEnd(text string, i int) int {
	for {
		i += 1 + strings.IndexByte(text[i+1:], '"')
		slashes := 0
		for text[i-1-slashes] == '\\' {
			slashes++
		}
		if slashes%2 == 0 {
			return i + 1
		}
	}
}

func (w *jsonRewriter) substitute(start, end int, value string) {
	out := bytes.NewBuffer(append(w.out, w.text[w.copied:start]...))
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // a string always encodes, and a buffer always takes it
	w.out, w.copied = bytes.TrimSuffix(out.Bytes(), []byte("\n")), end
}
