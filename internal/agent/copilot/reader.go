// Package copilot reads the event logs of GitHub Copilot CLI. A session is one
// folder, and its subagents write to the same log as it does.
package copilot

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// Reader returns the reader for Copilot CLI.
func Reader() source.Reader {
	return source.Reader{
		Name: "copilot-cli", DisplayName: "Copilot CLI", GitAINames: []string{"github-copilot-cli", "copilot"},
		SessionVars: []string{"COPILOT_AGENT_SESSION_ID"}, MarkerVars: []string{"COPILOT_CLI"},

		Locate: locate, Identify: identify, Scan: source.Lines(func(b *source.Builder) decoder { return decoder{b: b} }),
		Companions: func(log source.Log) []string { return source.Existing(workspaceOf(log)) },
	}
}

func locate(s *source.Search) (logs []source.Log) {
	root := source.Under(s.Dir("COPILOT_HOME", ".copilot"), "session-state")
	for _, entry := range s.List(root) {
		// Before sessions had folders, each was one file.
		session, flat := strings.CutSuffix(entry, ".jsonl")
		path := filepath.Join(root, entry)
		if !flat {
			path = filepath.Join(path, "events.jsonl")
		}
		logs = append(logs, source.Log{Path: path, Session: session})
	}
	if logs = source.Recent(logs, s.Since); len(s.Dirs) == 0 {
		return logs
	}
	return s.Select(logs, func(log source.Log) source.Origin { return source.Origin{Dir: workspaceField(log, "cwd")} })
}

func identify(_ *source.Search, log source.Log) []source.Log {
	start := source.Sniff(log.Path, func(event lazyjson.Value) bool { return event.Get("type").Is("session.start") })
	if log.Session = start.Get("data", "sessionId").String(); log.Session == "" {
		return nil
	}
	return []source.Log{log}
}

// workspaceOf returns the YAML file that names a log's session.
func workspaceOf(log source.Log) string {
	return filepath.Join(filepath.Dir(log.Path), "workspace.yaml")
}

// workspaceField returns a one-line value from the YAML file beside a log, or
// "". A YAML parser would slow every hook's start for the sake of two keys.
func workspaceField(log source.Log, key string) string {
	data, _ := source.ReadFile(workspaceOf(log), 1<<20)
	_, rest, _ := strings.Cut("\n"+string(data), "\n"+key+": ")
	value, rest, _ := strings.Cut(rest, "\n")
	value = strings.TrimSpace(value)
	switch {
	case strings.HasPrefix(rest, " ") || value == "":
		return "" // it goes on, on the next line
	case value[0] == '"':
		value, _ = strconv.Unquote(value)
	case value[0] == '\'':
		value = strings.ReplaceAll(strings.TrimSuffix(value[1:], "'"), "''", "'")
	}
	return value
}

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
