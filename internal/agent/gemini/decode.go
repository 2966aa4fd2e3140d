package gemini

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// A decoder reads the journal. Records that take messages out of the model's
// context are ignored: their edits were still made.
type decoder struct {
	b   *source.Builder
	dir string

	Started bool `json:"started,omitempty"` // a message has been read
	// Copying is set while compaction repeats, under new ids, the messages that
	// it keeps.
	Copying    bool           `json:"copying,omitempty"`
	LastPrompt string         `json:"lastPrompt,omitempty"` // its id, until it is answered
	Rewinds    source.Rewinds `json:"rewinds,omitzero"`
}

func newDecoder(b *source.Builder) decoder {
	return decoder{b: b, dir: startDir(projectOf(b.Log))}
}

func (d *decoder) Decode(record lazyjson.Value) (known bool) {
	d.b.Dir = d.dir
	switch {
	case record.Get("id").IsString() && record.Get("type").IsString():
		return d.message(record)
	case record.Get("projectHash").Exists():
		d.b.ID = cmp.Or(d.b.ID, record.Get("sessionId").String())
		d.metadata(record)
	case record.Get("$set").IsObject():
		d.metadata(record.Get("$set"))
	case record.Any("$patch", "$rewindTo").Exists():
		d.Copying = false
		if to := record.Get("$rewindTo"); to.IsString() {
			d.Rewinds.Back(to.String())
		}
	default:
		return false
	}
	return true
}

func (d *decoder) metadata(fields lazyjson.Value) {
	// A subagent's summary is its answer.
	if summary := fields.Get("summary"); summary.IsString() && d.b.Thread == "" {
		d.b.Title = summary.String()
	}
	if !fields.Get("messages").IsArray() {
		return
	}
	// Once there are messages, a whole list only restates them.
	if !d.Started {
		for message := range fields.Get("messages").Items() {
			d.message(message)
		}
	}
	d.Copying = false
}

func (d *decoder) message(message lazyjson.Value) (known bool) {
	id := message.Get("id").String()
	d.b.Time, d.b.Model = message.Get("timestamp").Time(), message.Get("model").String()
	switch string(message.Get("type").Word()) {
	case "user":
		d.user(id, message)
	case "gemini":
		d.response(id, message)
	case "info", "warning", "error":
	default:
		return false
	}
	return true
}

func (d *decoder) user(id string, message lazyjson.Value) {
	content := message.Any("displayContent", "content")
	text, whole := typedText(content), strings.TrimSpace(strings.Join(texts(content), "\n"))
	if strings.Contains(whole, "<state_snapshot>") && strings.HasSuffix(whole, "</state_snapshot>") {
		d.Copying = true
	}
	if !d.Copying && text != "" {
		d.b.Follows = d.Rewinds.Next(id)
		d.b.Hear(id, text)
		d.Started, d.LastPrompt = true, id
	}
}

// typedText returns the part of a user's message that a person typed.
func typedText(content lazyjson.Value) string {
	var typed []string
	for _, text := range texts(content) {
		text, _, attached := strings.Cut(text, "--- Content from referenced files ---")
		text, _, _ = strings.Cut(text, "<hook_context>")
		if text = source.Typed(text); text != "" && !isInjected(text) {
			typed = append(typed, text)
		}
		if attached {
			break
		}
	}
	return strings.Join(typed, "\n")
}

func isInjected(text string) bool {
	starts := []string{
		"<session_context>", "I ran the following shell command", "This is the Gemini CLI. We are setting up",
		"Here is the user's editor context", "Here is a summary of changes in the user's editor", "System: ", "[System: ",
	}
	return text == "Please continue." || slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(text, start) })
}

// texts returns the text of a string or a list of parts. Parts beside a tool's
// result belong to the result.
func texts(content lazyjson.Value) []string {
	if content.IsString() {
		return []string{content.String()}
	}
	var found []string
	for part := range content.Items() {
		if part.Get("functionResponse").Exists() {
			return nil
		}
		if text := part.Get("text"); text.IsString() && !part.Get("thought").Bool() {
			found = append(found, text.String())
		}
	}
	return found
}

// response reads a message of the model's, which is logged again, with the same
// id, each time that it grows.
func (d *decoder) response(id string, message lazyjson.Value) {
	text := strings.Join(texts(message.Get("content")), "")
	if !message.Any("model", "tokens", "toolCalls").Exists() {
		// No model wrote it. This reply shows that the message before was a summary.
		if text == "Got it. Thanks for the additional context!" {
			if !d.Copying {
				d.b.Withdraw(d.LastPrompt)
			}
			d.Copying = true
		}
		return
	}
	d.Started, d.Copying, d.LastPrompt = true, false, ""
	count := 0
	for thought := range message.Get("thoughts").Items() {
		count++
		d.b.Say(provenance.Reasoning, id+":thought-"+strconv.Itoa(count), thought.Get("subject").String()+"\n"+thought.Get("description").String())
	}
	d.b.Say(provenance.Message, id, text)
	for call := range message.Get("toolCalls").Items() {
		d.toolCall(call)
	}
	tokens := message.Get("tokens")
	d.b.Use(provenance.Usage{ID: id, Tokens: provenance.Tokens{
		Input:     tokens.Get("input").Int() + tokens.Get("tool").Int() - tokens.Get("cached").Int(),
		Output:    tokens.Get("output").Int() + tokens.Get("thoughts").Int(),
		CacheRead: tokens.Get("cached").Int(),
	}})
}
