package vscode

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/agent/toolcall"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/shell"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// The types of event that are no kinds of step.
const (
	eventChat  = "vscodeChat" // always the first
	eventTitle = "title"
	eventUsage = "usage"
)

// An event is a line of an exported chat. Archives hold these, so a field may never change its meaning.
type event struct {
	Type    string `json:"type"`
	Session string `json:"sessionId,omitempty"`
	Version string `json:"version,omitempty"`
	ID      string `json:"id,omitempty"`
	Time    int64  `json:"timestamp,omitempty"` // in milliseconds
	Thread  string `json:"threadId,omitempty"`
	Follows string `json:"followsId,omitempty"`
	Model   string `json:"model,omitempty"`
	Dir     string `json:"cwd,omitempty"`
	Text    string `json:"text,omitempty"`

	Tool     string             `json:"tool,omitempty"`
	Input    json.RawMessage    `json:"input,omitempty"`
	Shell    string             `json:"shell,omitempty"`
	Status   provenance.Outcome `json:"status,omitempty"`
	ExitCode int                `json:"exitCode,omitempty"`
	Ended    int64              `json:"ended,omitempty"`
	Output   string             `json:"output,omitempty"`
	Edits    []change           `json:"edits,omitempty"`

	InputTokens  int64 `json:"inputTokens,omitempty"`
	OutputTokens int64 `json:"outputTokens,omitempty"`
}

// A change is a [provenance.Edit], as it is exported.
type change struct {
	Op     provenance.EditOp `json:"operation"`
	Path   string            `json:"path"`
	From   string            `json:"from,omitempty"`
	Old    string            `json:"old,omitempty"`
	New    string            `json:"new,omitempty"`
	Before *string           `json:"before,omitempty"`
	Line   int               `json:"line,omitempty"` // where it is known, there is one hunk
	Hunks  [][]string        `json:"hunks,omitempty"`
}

func changeOf(edit provenance.Edit) change {
	c := change{Op: edit.Op, Path: edit.Path, From: edit.From, Old: edit.Old, New: edit.New}
	for _, hunk := range edit.Hunks {
		c.Hunks = append(c.Hunks, hunk.Lines)
	}
	return c
}

func (c change) edit(dir string) provenance.Edit {
	edit := provenance.Edit{Op: c.Op, Path: source.AbsPath(dir, c.Path), From: c.From, Old: c.Old, New: c.New, Before: c.Before}
	for _, lines := range c.Hunks {
		edit.Hunks = append(edit.Hunks, provenance.Hunk{OldStart: c.Line, NewStart: c.Line, Lines: lines})
	}
	return edit
}

// events returns all that happened in a chat, with what the files beside its log add.
func (c *chat) events(log source.Log) []*event {
	if len(c.exported) > 0 {
		return c.exported
	}
	id, _ := stem(log.Path)
	transcript := beside(log.Path, transcripts, id+".jsonl")
	first := &event{Type: eventChat, Session: cmp.Or(log.Session, c.id), Version: source.RecordAt(transcript, 0).Get("data", "copilotVersion").String()}
	first.Dir, _ = foldersOf(beside(log.Path))
	for i := 0; i < len(c.all) && first.Dir == ""; i++ {
		first.Dir = c.all[i].folder()
	}
	first.Dir = cmp.Or(first.Dir, log.Dir)
	files, asked := readEditing(beside(log.Path, "chatEditingSessions", id)), transcribed(transcript)
	events, turns := []*event{first}, make([]*turn, len(c.all))
	for i, r := range c.all {
		turns[i] = newTurn(r, first.Dir, files, asked)
		events = append(events, turns[i].events...)
	}
	files.undo(turns, c.live)
	if i := slices.IndexFunc(events, func(e *event) bool { return e.Type == string(provenance.Prompt) }); i >= 0 {
		events = append(events, &event{Type: eventTitle, Time: events[i].Time, Text: source.OwnTitle(c.title, events[i].Text)})
	}
	return events
}

func timeOf(milliseconds int64) time.Time {
	if milliseconds <= 0 {
		return time.Time{}
	}
	return time.UnixMilli(milliseconds).UTC()
}

func (e *event) addTo(b *source.Builder) {
	b.Time, b.Thread, b.Model, b.Follows = timeOf(e.Time), e.Thread, e.Model, e.Follows
	switch kind := provenance.StepKind(e.Type); kind {
	case eventChat:
		b.ID, b.Version, b.Dir = cmp.Or(b.ID, e.Session), e.Version, e.Dir
	case eventTitle:
		b.Title = e.Text
	case eventUsage:
		// The input is only that of the turn's last response.
		b.Use(provenance.Usage{ID: e.ID, Understated: true, Tokens: provenance.Tokens{Input: e.InputTokens, Output: e.OutputTokens}})
	case provenance.Prompt, provenance.Message, provenance.Reasoning:
		b.Say(kind, e.ID, e.Text)
	case provenance.Brief:
		b.Instruct(e.Text)
	case provenance.ToolCall:
		e.addCall(b)
	}
}

func (e *event) addCall(b *source.Builder) {
	input := lazyjson.Parse(e.Input)
	call := toolcall.Parse(e.Tool, input, e.Dir)
	call.Description = input.Any("explanation", "description").String()
	if call.Dialect = shell.DialectOf(e.Shell); len(e.Edits) > 0 || isEditor(e.Tool) {
		call.Action, call.Edits = provenance.ActionEdit, nil
	}
	for _, c := range e.Edits {
		call.Edits = append(call.Edits, c.edit(e.Dir))
		call.Target = call.Edits[0].Path
	}
	if e.Tool == "search_subagent" || e.Tool == "execution_subagent" {
		call.Action = provenance.ActionDelegate
	}
	id := call.Start(b, e.ID)
	// The agent that plans keeps its plan as a memory.
	if e.Tool == "memory" && path.Base(call.Target) == "plan.md" {
		b.Attach(id, "plan", provenance.Step{Kind: provenance.Plan, Text: input.Get("file_text").String()})
	}
	if e.Status == provenance.Pending {
		b.Release(id)
		return
	}
	output := func() string { return e.Output }
	toolcall.Finish(b, id, source.Result{Failed: e.Status == provenance.Failed, ExitCode: e.ExitCode, Ended: timeOf(e.Ended), Output: output})
}
