package codex

import (
	"encoding/json"
	"strings"

	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// brief reads a message between agents, if it is one from above to this subagent.
func (d *decoder) brief(message lazyjson.Value) {
	if d.b.Thread == "" || !strings.HasPrefix(message.Get("recipient").String(), message.Get("author").String()+"/") {
		return
	}
	var text strings.Builder
	for part := range message.Get("content").Items() {
		text.WriteString(part.Get("text").String() + readable(part.Get("encrypted_content").String()))
	}
	task := text.String()
	if _, payload, headed := strings.Cut(task, "\nPayload:\n"); headed {
		task = payload
	}
	d.b.Instruct(task)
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
