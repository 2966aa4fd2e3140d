package redact

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/git-ctx/ctx/internal/redact/detect"
	"github.com/git-ctx/ctx/internal/redact/judge"
	"github.com/git-ctx/ctx/internal/redact/lex"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// JSON redacts one record of a log. Each string is decoded, redacted and
// encoded again, and a member with a secret's name loses its value. Every
// other byte is kept, so valid JSON stays valid. Anything else is redacted as
// text. The result is record itself if nothing was found.
func (r *Redactor) JSON(record []byte) []byte {
	if !json.Valid(record) {
		return []byte(r.Text(string(record)))
	}
	// A record may repeat a text with line numbers, or a line to a string, where
	// nothing marks its secrets.
	recurring := Redactor{isInPaths: r.isInPaths}
	record = rewriteJSON(record, func(value string) string { return r.text(value, &recurring) })
	if len(recurring.known) > 0 {
		record = rewriteJSON(record, recurring.withoutLiterals)
	}
	return record
}

// rewriteJSON passes the strings of valid JSON through clean, and hides the values of secrets' names.
func rewriteJSON(record []byte, clean func(string) string) []byte {
	var out bytes.Buffer
	text, copied := string(record), 0
	substitute := func(start, end int, value string) {
		out.WriteString(text[copied:start])
		encoder := json.NewEncoder(&out)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(value) // a string always encodes, and a buffer always takes it
		out.Truncate(out.Len() - len("\n"))
		copied = end
	}
	var at member
	for start, end := range lazyjson.Tokens(record) {
		switch text[start] {
		case '"':
			value := text[start+1 : end-1]
			if strings.Contains(value, `\`) {
				value = gjson.Parse(text[start:end]).Str
			}
			if redacted := at.redact(value, lazyjson.IsKey(record, end), clean); redacted != value {
				substitute(start, end, redacted)
			}
		case '{', '}':
			at = member{}
		case ']':
			at.key = ""
		default:
			if end-start >= len("1234") && judge.Classify(at.key) == judge.Password {
				substitute(start, end, Marker)
			}
		}
	}
	if copied == 0 {
		return record
	}
	return append(out.Bytes(), text[copied:]...)
}

// A member is where in an object the next value stands.
type member struct {
	key     string
	subject string // the value of this object's "name" or "key" member
}

func (m *member) redact(value string, isKey bool, clean func(string) string) string {
	name := m.key
	switch {
	case isKey:
		m.key = value
		return clean(value)
	case strings.EqualFold(name, "name") || strings.EqualFold(name, "key"):
		m.subject = value
	case strings.EqualFold(name, "value"):
		name = m.subject
	}
	if class := judge.Classify(name); class != judge.Harmless && judge.IsSecretLiteral(value, class) {
		return Marker
	}
	if isRecordID(m.key, value) {
		return value
	}
	return clean(value)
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
