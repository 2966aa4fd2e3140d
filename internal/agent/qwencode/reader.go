// Package qwencode reads the session logs of Qwen Code.
package qwencode

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/patch"
	"github.com/git-ctx/ctx/internal/agent/projects"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/agent/toolcall"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// Reader returns the reader for Qwen Code.
func Reader() source.Reader {
	return source.Reader{
		Name: "qwen-code", DisplayName: "Qwen Code", Instructions: "QWEN.md", Settings: ".qwen/settings.json",
		SessionVars: []string{"QWEN_CODE_SESSION_ID"}, MarkerVars: []string{"QWEN_CODE"},

		Locate: locate, Identify: layout.Identify, Companions: layout.Companions, Scan: source.Lines(newDecoder),
	}
}

var layout = projects.Layout{
	Name:      source.Dashed,
	Sessions:  "chats",
	Subagents: func(chats, id string) string { return filepath.Join(chats, "..", "subagents", id) },
	Recognises: func(record lazyjson.Value) bool {
		return record.Get("uuid").IsString() && record.Get("message", "parts").IsArray()
	},
}

func locate(s *source.Search) []source.Log {
	root := s.Dir("QWEN_HOME", ".qwen")
	if s.Var("QWEN_RUNTIME_DIR") != "" {
		root = s.Dir("QWEN_RUNTIME_DIR")
	}
	// A setting can move the logs too. The agent's own shell is told where to.
	if project := s.Var("QWEN_CODE_PROJECT_DIR"); filepath.Base(filepath.Dir(project)) == "projects" {
		root = filepath.Join(project, "..", "..")
	}
	return layout.Locate(s, root)
}

type decoder struct {
	b        *source.Builder
	isCopyOf func(session lazyjson.Value) bool
	model    string // a subagent's, whose records do not name it

	Dir string `json:"dir,omitempty"`
}

func newDecoder(b *source.Builder) decoder {
	d := decoder{b: b, isCopyOf: layout.Originals(b.Log)}
	if stem, _ := source.Stem(b.Log.Path, ".jsonl"); b.Log.Thread != "" {
		d.model = source.ReadJSON(stem+".meta.json", 1<<20).Get("persistedCliFlags", "model").String()
	}
	return d
}

func (d *decoder) Decode(record lazyjson.Value) bool {
	kind, parts := record.Get("type"), record.Get("message", "parts")
	if kind.Is("system") {
		if record.Get("subtype").Is("custom_title") {
			d.b.Title = record.Get("systemPayload", "customTitle").String()
		}
		return true
	}
	if d.isCopyOf(record.Get("forkedFrom", "sessionId")) {
		return true
	}
	d.b.ReadHeader(record, &d.Dir)
	d.b.Time = record.Get("timestamp").Time()
	if d.b.Thread == "" && record.Get("isSidechain").Bool() {
		d.b.Thread = cmp.Or(record.Get("agentId").String(), "subagent")
	}
	switch string(kind.Word()) {
	case "user":
		if fromPerson(record) {
			d.b.Follows = record.Get("parentUuid").String()
			d.b.Hear(record.Get("uuid").String(), source.Typed(source.Text(parts)))
		}
	case "assistant":
		d.b.Model = cmp.Or(record.Get("model").String(), d.model)
		d.response(record)
	case "tool_result":
		for part := range parts.Items() {
			d.result(part.Get("functionResponse"), record.Get("toolCallResult"))
		}
	default:
		return false
	}
	return parts.IsArray()
}

func fromPerson(record lazyjson.Value) bool {
	if from := record.Get("provenance"); from.Exists() {
		return from.Is("real_user")
	}
	subtype := record.Get("subtype")
	return !subtype.Exists() || subtype.Is("mid_turn_user_message")
}

func (d *decoder) response(record lazyjson.Value) {
	uuid, parts := record.Get("uuid").String(), record.Get("message", "parts")
	var thought, said strings.Builder
	for part := range parts.Items() {
		if part.Get("thought").Bool() {
			thought.WriteString(source.Text(part))
		} else {
			said.WriteString(source.Text(part))
		}
	}
	d.b.Say(provenance.Reasoning, source.PartID(uuid, "thought"), thought.String())
	d.b.Say(provenance.Message, uuid, said.String())
	for part := range parts.Items() {
		if use := part.Get("functionCall"); use.IsObject() {
			toolcall.Parse(use.Get("name").String(), use.Get("args"), d.Dir).Start(d.b, use.Get("id").String())
		}
	}
	d.b.Use(provenance.Usage{ID: uuid, Tokens: tokens(record.Get("usageMetadata"))})
}

func tokens(usage lazyjson.Value) provenance.Tokens {
	prompt, output := usage.Get("promptTokenCount").Int(), usage.Get("candidatesTokenCount").Int()
	// Some providers count thoughts in the output and others beside it.
	if thoughts := usage.Get("thoughtsTokenCount").Int(); usage.Get("totalTokenCount").Int() >= prompt+output+thoughts {
		output += thoughts
	}
	cached := usage.Get("cachedContentTokenCount").Int()
	return provenance.Tokens{Input: prompt - cached, Output: output, CacheRead: cached}
}

// result finishes a call. A subagent's have no status and no display.
func (d *decoder) result(response, detail lazyjson.Value) {
	id := cmp.Or(response.Get("id").String(), detail.Get("callId").String())
	call := d.b.Answered(id)
	if call == nil || !response.IsObject() {
		return
	}
	body, status, display := response.Get("response"), detail.Get("status"), detail.Get("resultDisplay")
	outcome := source.Result{
		Failed:   body.Get("error").Exists() || status.Is("error") || status.Is("cancelled"),
		ExitCode: int(display.Get("exitCode").Int()),
		Output:   func() string { return cmp.Or(source.Text(body.Any("error", "output")), display.String()) },
		Detail:   display,
	}
	toolcall.Finish(d.b, id, outcome.AfterEcho(call, display.Get("exitCode").Exists()))
	if call.Action == provenance.ActionEdit && call.Outcome == provenance.Succeeded {
		addEffect(&call.Edits[0], display)
	}
}

// addEffect adds what an edit found and did, where the log has all of it.
func addEffect(edit *provenance.Edit, display lazyjson.Value) {
	whole := func(flag string) bool {
		if cut := display.Get(flag); cut.Exists() {
			return !cut.Bool()
		}
		return !display.Get("truncatedForSession").Bool()
	}
	diff := display.Get("fileDiff")
	if !diff.IsString() {
		return
	}
	if whole("originalContentTruncated") {
		edit.Before = new(display.Get("originalContent").String())
	}
	if !display.Get("fileDiffTruncated").Bool() {
		edit.Hunks = patch.Hunks(diff.String())
	}
	stat := display.Get("diffStat")
	edit.Amended = stat.Get("user_added_lines").Int() > 0 || stat.Get("user_removed_lines").Int() > 0
}
