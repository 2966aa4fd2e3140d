package claudecode

import (
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/lazyjson"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/provenance"
)

func userMessage(s *state, record lazyjson.Value, b *source.Builder) {
	content := record.Get("message", "content")
	var results []lazyjson.Value
	for block := range content.Items() {
		if block.Get("type").Is("tool_result") {
			results = append(results, block)
		}
	}
	detail := record.Get("toolUseResult")
	if len(results) > 1 {
		detail = lazyjson.Value{} // it could describe any of them
	}
	for _, block := range results {
		result(s, block, detail, b)
	}
	if len(results) == 0 && fromPerson(record) && !record.Get("isCompactSummary").Bool() {
		b.Follows = record.Get("parentUuid").String()
		prompt(record.Get("uuid").String(), content, b)
	}
}

func fromPerson(message lazyjson.Value) bool {
	origin := message.Get("origin", "kind")
	return !message.Get("isMeta").Bool() && (!origin.Exists() || origin.Is("human"))
}

// prompt adds what a person typed. A subagent's "user" is its parent.
func prompt(id string, content lazyjson.Value, b *source.Builder) {
	if b.Thread != "" {
		return
	}
	texts := []string{typed(content.String())}
	for block := range content.Items() {
		texts = append(texts, typed(source.Text(block)))
	}
	b.Say(provenance.Prompt, id, strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n"))
}

func typed(text string) string {
	if strings.HasPrefix(text, "<command-message>") {
		// A command that gives the model a task. Those that only work the
		// program, such as /compact, start with their name.
		command, _ := source.Element(text, "command-name")
		arguments, _ := source.Element(text, "command-args")
		return strings.TrimSpace(command + " " + arguments)
	}
	for _, prefix := range [...]string{
		"[Request interrupted by user", "This session is being continued from a previous conversation",
		"Caveat: The messages below were generated", "Stop hook feedback:",
		"<command-name>", "<local-command-", "<bash-", "<task-notification>",
	} {
		if strings.HasPrefix(text, prefix) {
			return ""
		}
	}
	return source.Typed(text)
}

// queuedPrompt adds a prompt that was typed while the agent worked.
func queuedPrompt(id string, attachment lazyjson.Value, b *source.Builder) {
	if mode := attachment.Get("commandMode"); fromPerson(attachment) && (!mode.Exists() || mode.Is("prompt")) {
		prompt(id, attachment.Get("prompt"), b)
	}
}

// queueOperation follows the queue of prompts in versions that log no
// attachments. There, "remove" hands a prompt to the running turn, and its
// "enqueue" is the only copy. After "dequeue" it is logged as any other.
func (d decoder) queueOperation(s *state, record lazyjson.Value, b *source.Builder) {
	const maxQueue = 32
	switch operation := record.Get("operation"); {
	case s.Attachments || operation.Is("popAll"):
		s.Queue = nil
	case operation.Is("enqueue") && len(s.Queue) < maxQueue:
		s.Queue = append(slices.Clip(s.Queue), b.Offset())
	case len(s.Queue) == 0:
	case operation.Is("dequeue"):
		s.Queue = s.Queue[1:]
	case operation.Is("remove"):
		b.Time = record.Get("timestamp").Time()
		// The scan reports any trouble with the file.
		_, _ = source.SniffAt(d.path, s.Queue[0], func(enqueued lazyjson.Value) bool {
			prompt("", enqueued.Get("content"), b)
			return true
		})
		s.Queue = s.Queue[1:]
	}
}
