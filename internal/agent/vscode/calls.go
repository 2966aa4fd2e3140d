package vscode

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/agent/toolcall"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// The ways in which a person turns a call down.
const (
	confirmDenied  = 0
	confirmSkipped = 5
)

// A call is an event whose outcome is yet to be worked out.
type call struct {
	*event
	asked    []change // by its input
	answered bool     // the model got a result
	refused  bool
	exited   bool
	changed  map[string]bool // the files for which the panel shows an edit
}

// isEditor reports whether a tool is one of Copilot's own, whose edits the panel shows.
func isEditor(tool string) bool {
	return slices.Contains([]string{
		"create_file", "replace_string_in_file", "multi_replace_string_in_file", "apply_patch", "insert_edit_into_file", "edit_notebook_file",
	}, tool)
}

func (t *turn) invocation(part lazyjson.Value) {
	id, tool := plainID(part.Get("toolCallId").String()), toolNamed(part.Get("toolId").String())
	var u use
	if threadOf(part) == "" {
		u = t.rounds.take(id, tool)
	}
	if u.tool == "" {
		u = t.asked(id)
	}
	if strings.HasSuffix(tool, "_internal") {
		return // another call's means
	}
	u.id, u.tool = id, cmp.Or(u.tool, tool)
	data, confirmed := part.Get("toolSpecificData"), part.Get("isConfirmed")
	if u.input == nil {
		u.input = shownInput(part)
	}
	c := t.startCall(u, part)
	c.refused = part.Get("resultDetails", "isError").Bool() || string(confirmed.Raw()) == "false" ||
		confirmed.IsObject() && (confirmed.Get("type").Int() == confirmDenied || confirmed.Get("type").Int() == confirmSkipped)
	c.Output = cmp.Or(c.Output, resultText(part.Get("resultDetails")), data.Get("result").String())
	switch {
	case data.Get("kind").Is("terminal"):
		c.terminal(data)
		t.now = max(t.now, c.Ended)
	case data.Get("kind").Is("subagent"):
		t.add(&event{Type: string(provenance.Brief), Time: c.Time, Thread: id, Text: data.Get("prompt").String()})
	}
}

func threadOf(part lazyjson.Value) string {
	if part.Get("fromSubAgent").Bool() {
		return "subagent"
	}
	return plainID(part.Get("subAgentInvocationId").String())
}

// shownInput makes up a call's input from what the panel has of it.
func shownInput(part lazyjson.Value) []byte {
	data := part.Get("toolSpecificData")
	if given := cmp.Or(data.Get("rawInput"), part.Get("resultDetails", "input").Embedded()); given.IsObject() {
		return given.Raw()
	}
	if data.Get("kind").Is("subagent") || data.Get("kind").Is("todoList") {
		return data.Raw()
	}
	for _, uri := range part.Get("invocationMessage", "uris").Fields() {
		return inputWith("filePath", pathOf(uri), "")
	}
	return nil
}

func inputWith(field, value, explanation string) []byte {
	input, _ := json.Marshal(map[string]string{field: value, "explanation": explanation}) // strings never fail
	return input
}

func (t *turn) startCall(u use, part lazyjson.Value) *call {
	t.now = max(t.now, u.time)
	c := &call{answered: u.result.Exists(), changed: map[string]bool{}, event: &event{
		Type: string(provenance.ToolCall), ID: u.id, Time: cmp.Or(u.time, t.now), Thread: threadOf(part), Model: u.model,
		Dir: t.dir, Tool: u.tool, Input: u.input, Output: resultText(u.result),
	}}
	if isEditor(u.tool) {
		c.asked = askedBy(u.tool, lazyjson.Parse(u.input), t.dir)
	}
	t.add(c.event)
	t.calls = append(t.calls, c)
	return c
}

// askedBy returns the edits that an input spells out.
func askedBy(tool string, input lazyjson.Value, dir string) (changes []change) {
	if code := input.Get("newCode"); tool == "edit_notebook_file" && code.Exists() {
		cell, _ := json.Marshal(source.Text(code)) // a string never fails
		if code.IsString() {
			cell = code.Raw()
		}
		return []change{{Op: provenance.OpReplace, Path: source.AbsPath(dir, input.Get("filePath").String()), New: `"source": ` + string(cell)}}
	}
	for _, edit := range toolcall.Parse(tool, input, dir).Edits {
		if edit.Op != provenance.OpReplace || edit.Old != "" || edit.New != "" {
			changes = append(changes, changeOf(edit))
		}
	}
	return changes
}

// escapes matches what a terminal acts on and does not show.
var escapes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(\x07|\x1b\\))|\r`)
})

func (c *call) terminal(data lazyjson.Value) {
	if command := cmp.Or(data.Get("commandLine").Any("userEdited", "original"), data.Get("command")).String(); command != "" {
		c.Input = inputWith("command", command, lazyjson.Parse(c.Input).Get("explanation").String())
	}
	c.Dir, c.Shell = cmp.Or(pathOf(data.Get("cwd")), c.Dir), data.Get("language").String()
	if !c.answered {
		c.Output = escapes().ReplaceAllString(data.Get("terminalCommandOutput", "text").String(), "")
	}
	state := data.Get("terminalCommandState")
	if c.exited = state.Get("exitCode").Exists(); c.exited {
		c.ExitCode = int(state.Get("exitCode").Int())
	} else {
		c.ExitCode = source.ExitCodeAfter("Command exited with code ", c.Output)
	}
	if c.exited || c.answered {
		c.Ended = state.Get("timestamp").Int() + state.Get("duration").Int()
	}
}

// conclude works out the outcome, for which the log has no flag. Passed means that the agent has gone on.
func (c *call) conclude(passed bool) {
	editor := isEditor(c.Tool)
	switch {
	case len(c.changed) > 0 || editor && isApplied(c.Output):
		c.Status = provenance.Succeeded
	case c.refused || c.ExitCode != 0 || strings.HasPrefix(c.Output, "ERROR") || editor && (c.answered || passed):
		c.Status = provenance.Failed
	case c.answered || c.exited || passed && c.Tool != "run_in_terminal":
		c.Status = provenance.Succeeded
	default:
		c.Status = provenance.Pending
	}
	// The panel shows no edit for a file that is only deleted or renamed.
	for _, asked := range c.asked {
		if len(c.changed) == 0 || !c.changed[asked.Path] && (asked.Op == provenance.OpDelete || asked.Op == provenance.OpMove) {
			c.Edits = append(c.Edits, asked)
		}
	}
}

func isApplied(output string) bool { return strings.Contains(output, "files were successfully edited") }

// editGroup gives an edit that the panel shows to the call that made it.
func (t *turn) editGroup(group lazyjson.Value, id string) {
	file := pathOf(group.Get("uri"))
	if file == "" {
		return
	}
	c := t.maker(file)
	if c == nil {
		c = t.startCall(use{id: id, tool: "edit"}, lazyjson.Value{})
	}
	shown, again := t.apply(file, group), c.changed[file]
	c.changed[file] = true
	// The ranges mislead once something else has changed the file, so the input comes first.
	asked := slices.DeleteFunc(slices.Clone(c.asked), func(asked change) bool { return asked.Path != file })
	switch {
	case len(asked) == 0:
		c.Edits = append(c.Edits, shown)
	case !again:
		asked[0].Before = shown.Before
		c.Edits = append(c.Edits, asked...)
	}
}

// maker returns the call that an edit of a file is due to. Calls of one response may
// all be shown before their edits, so it is the first of those that has none yet.
func (t *turn) maker(file string) (maker *call) {
	const reach = 50
	for _, c := range slices.Backward(t.calls[max(0, len(t.calls)-reach):]) {
		named := slices.ContainsFunc(c.asked, func(asked change) bool { return asked.Path == file })
		switch {
		case maker != nil && c.Time != maker.Time:
			return maker
		case !isEditor(c.Tool) || c.refused || !named && len(c.asked) > 0:
		case maker == nil || named && !c.changed[file] && (!c.answered || isApplied(c.Output)):
			maker = c
		}
	}
	return maker
}
