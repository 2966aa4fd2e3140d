package claudecode

import (
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

func (d *decoder) userMessage(record lazyjson.Value) {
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
		d.result(record, block, detail)
	}
	switch {
	case !d.addressed(record) || record.Get("isCompactSummary").Bool():
	case len(results) > 0:
		// Text beside a result was typed in approving the call, unless the call loaded a tool.
		last := results[len(results)-1]
		if words := typed(content); d.b.Thread == "" && !last.Get("is_error").Bool() && words != "Tool loaded." {
			d.b.Attach(last.Get("tool_use_id").String(), "reply", provenance.Step{Kind: provenance.Answer, Text: words})
		}
	case d.b.Thread == "" && strings.HasPrefix(source.Text(content), "<command-name>"):
		d.Command = d.b.Offset() + 1
	default:
		if d.b.Thread == "" {
			d.Command = 0
		}
		d.b.Follows = record.Get("parentUuid").String()
		d.prompt(record.Get("uuid").String(), content)
	}
}

// takeCommand adds the command that a response answers. Commands that only work
// the program, such as /model, look the same, but their output comes first.
func (d *decoder) takeCommand() {
	if d.Command == 0 || d.b.Thread != "" {
		return
	}
	now, record := d.b.Time, source.RecordAt(d.b.Log.Path, d.Command-1)
	d.b.Time, d.b.Follows = record.Get("timestamp").Time(), record.Get("parentUuid").String()
	d.b.Hear(record.Get("uuid").String(), command(source.Text(record.Get("message", "content"))))
	d.Command, d.b.Time = 0, now
}

// addressed reports whether a message is from the one whom the agent works for.
func (d *decoder) addressed(message lazyjson.Value) bool {
	origin := message.Get("origin", "kind")
	if message.Get("planContent").Exists() || d.b.Thread != "" && origin.Is("coordinator") {
		return true
	}
	return !message.Get("isMeta").Bool() && (!origin.Exists() || origin.Is("human"))
}

// prompt adds what a person typed, or what a subagent or teammate was told.
func (d *decoder) prompt(id string, content lazyjson.Value) {
	if isHousekeeping(d.b.Thread) {
		return
	}
	text, feedback := splitPlan(typed(content))
	if text == "" {
		for _, message := range strings.Split(source.Text(content), `<teammate-message teammate_id="team-lead"`)[1:] {
			_, message, _ = strings.Cut(message, ">")
			message, _, _ = strings.Cut(message, "</teammate-message>")
			d.b.Instruct(source.Typed(message))
		}
	}
	d.b.Hear(id, text)
	d.b.Attach(id, "reply", provenance.Step{Kind: provenance.Answer, Text: feedback})
}

// splitPlan drops what the program adds to a plan that starts a new session,
// apart from what the person typed in approving it.
func splitPlan(text string) (plan, feedback string) {
	if !strings.HasPrefix(text, "Implement the following plan:") {
		return text, ""
	}
	plan, feedback, _ = strings.Cut(text, "\n\nUser feedback on this plan:")
	for _, added := range [...]string{"\nIf you need specific details from before exiting plan mode", "\nIf this plan can be broken down"} {
		if at := strings.LastIndex(plan, added); at >= 0 {
			plan = plan[:at]
		}
	}
	return plan, feedback
}

func typed(content lazyjson.Value) string {
	texts := []string{content.String()}
	for block := range content.Items() {
		texts = append(texts, source.Text(block))
	}
	for i, text := range texts {
		if strings.HasPrefix(text, "<command-message>") {
			texts[i] = command(text)
		} else {
			texts[i] = source.Typed(text)
		}
	}
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n")
}

// command returns a slash command as it was typed.
func command(text string) string {
	name, _ := source.Element(text, "command-name")
	arguments, _ := source.Element(text, "command-args")
	return strings.TrimSpace(name + " " + arguments)
}

// queuedPrompt adds a prompt that was typed while the agent worked.
func (d *decoder) queuedPrompt(id string, attachment lazyjson.Value) {
	if mode := attachment.Get("commandMode"); d.addressed(attachment) && (!mode.Exists() || mode.Is("prompt")) {
		d.prompt(id, attachment.Get("prompt"))
	}
}

// queueOperation follows the queue of prompts in versions that log no
// attachments. There, "remove" hands a prompt to the running turn, and its
// "enqueue" is the only copy. After "dequeue" it is logged as any other.
func (d *decoder) queueOperation(record lazyjson.Value) {
	const maxQueue = 32
	switch operation := record.Get("operation"); {
	case d.Attachments || operation.Is("popAll"):
		d.Queue = nil
	case operation.Is("enqueue") && len(d.Queue) < maxQueue:
		d.Queue = append(slices.Clip(d.Queue), d.b.Offset())
	case len(d.Queue) == 0:
	case operation.Is("dequeue"):
		d.Queue = d.Queue[1:]
	case operation.Is("remove"):
		d.b.Time = record.Get("timestamp").Time()
		if content := source.RecordAt(d.b.Log.Path, d.Queue[0]).Get("content"); !forProgram(content) {
			d.prompt("", content)
		}
		d.Queue = d.Queue[1:]
	}
}

// forProgram reports whether an entry of the queue is a notice or a slash command.
// Only their form marks them, and a command for the model is logged when it runs.
func forProgram(entry lazyjson.Value) bool {
	word, _, _ := strings.Cut(entry.String(), " ")
	return strings.LastIndexByte(word, '/') == 0 || entry.Embedded().IsObject()
}
