package copilot

import (
	"cmp"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

type decoder struct {
	b *source.Builder

	Model       string         `json:"model,omitempty"`
	Cwd         string         `json:"cwd,omitempty"`
	Prompted    bool           `json:"prompted,omitempty"`
	PerResponse bool           `json:"perResponse,omitempty"` // usage has events of its own
	Rewinds     source.Rewinds `json:"rewinds,omitzero"`
}

func (d *decoder) Decode(event lazyjson.Value) (known bool) {
	id, kind, data := event.Get("id").String(), event.Get("type").String(), event.Get("data")
	if !strings.Contains(kind, ".") || !data.IsObject() {
		return false
	}
	d.b.Time = event.Get("timestamp").Time()
	d.b.Thread = cmp.Or(event.Get("agentId").String(), data.Get("parentToolCallId").String())
	if d.b.Thread == "" {
		d.follow(data)
	}
	d.b.Model = cmp.Or(data.Get("model").String(), d.Model)
	switch kind {
	case "session.start":
		d.b.ID, d.b.Version = cmp.Or(d.b.ID, data.Get("sessionId").String()), data.Get("copilotVersion").String()
	case "session.context_changed":
		d.Cwd = cmp.Or(source.AbsPath("", data.Get("cwd").String()), d.Cwd)
	case "session.title_changed":
		d.b.Title = data.Get("title").String()
	case "session.snapshot_rewind":
		d.Rewinds.Back(data.Get("upToEventId").String())
	case "user.message":
		d.prompt(id, data)
	case "assistant.reasoning":
		d.b.Say(provenance.Reasoning, id, data.Get("content").String())
	case "assistant.message":
		d.b.Say(provenance.Reasoning, id+":reasoning", data.Get("reasoningText").String())
		d.b.Say(provenance.Message, id, data.Get("content").String())
	case "tool.execution_start":
		parse(data.Get("toolName").String(), data.Get("arguments"), d.Cwd).Start(d.b, data.Get("toolCallId").String())
	case "tool.execution_complete":
		d.finish(data)
	case "system.notification":
		d.notice(data.Get("kind"))
	case "session.usage_record":
		d.PerResponse = true
		d.b.Use(provenance.Usage{ID: id, Model: data.Get("usage", "model").String(), Tokens: tokens(data.Get("usage"))})
	case "session.shutdown":
		d.totals(data.Get("modelMetrics"))
	}
	return true
}

// follow keeps up with the main agent's model and folder.
func (d *decoder) follow(data lazyjson.Value) {
	d.Model = cmp.Or(data.Any("newModel", "selectedModel").String(), d.Model)
	d.Cwd = cmp.Or(source.AbsPath("", data.Get("context", "cwd").String()), d.Cwd)
	d.b.Dir = cmp.Or(d.b.Dir, d.Cwd)
}

func (d *decoder) prompt(id string, message lazyjson.Value) {
	from, text := message.Get("source").String(), source.Typed(message.Get("content").String())
	if d.b.Thread != "" && (from == "" || strings.HasPrefix(from, "agent")) {
		d.b.Instruct(text)
	}
	if d.b.Thread != "" || from != "" && from != "user" || message.Get("isAutopilotContinuation").Bool() {
		return
	}
	d.b.Follows = d.Rewinds.Next(id)
	d.b.Hear(id, text)
	if !d.Prompted {
		d.Prompted, d.b.Title = true, source.OwnTitle(workspaceField(d.b.Log, "name"), text)
	}
}

// totals counts usage in logs that have it only on exit. The totals go on
// across resumes, so each replaces the one before.
func (d *decoder) totals(models lazyjson.Value) {
	if d.PerResponse {
		return
	}
	for model, metrics := range models.Fields() {
		d.b.Use(provenance.Usage{ID: provenance.RunningTotal + model, Model: model, Tokens: tokens(metrics.Get("usage"))})
	}
}

func tokens(usage lazyjson.Value) provenance.Tokens {
	return source.Uncached(source.Tokens(usage, "inputTokens", "outputTokens", "cacheReadTokens", "cacheWriteTokens"))
}
