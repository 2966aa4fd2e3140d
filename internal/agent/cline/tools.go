package cline

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/git-ctx/ctx/internal/agent/patch"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/agent/toolcall"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// maxBatches is far more than one response has.
const maxBatches = 64

// A batch is one use of a tool for several commands, files or queries. Each is a
// call of its own: the first has the logged id, and the others add "#2", "#3".
type batch struct {
	Logged string `json:"logged"`
	First  string `json:"first"` // the first call's step, whose id differs if the logged one was reused
	Size   int    `json:"size"`
}

func (b batch) id(index int) string {
	if index == 0 {
		return b.Logged
	}
	return b.First + "#" + strconv.Itoa(index+1)
}

func (d *decoder) call(block lazyjson.Value) {
	input := block.Get("input")
	calls := callsOf(block.Get("name").String(), input, d.b.Dir)
	all := batch{Logged: block.Get("id").String(), Size: len(calls)}
	all.First = toolcall.Use{Call: calls[0], Input: input}.Start(d.b, all.Logged)
	for i := 1; i < len(calls); i++ {
		d.b.Call(all.id(i), "", calls[i])
	}
	if len(calls) > 1 && len(d.Batches) < maxBatches {
		d.Batches = append(slices.Clip(d.Batches), all)
	}
}

// callsOf returns at least one call.
func callsOf(tool string, input lazyjson.Value, dir string) (calls []provenance.Call) {
	call := toolcall.Parse(tool, input, dir).Call
	each := func(action provenance.Action, target func(lazyjson.Value) string, keys ...string) {
		call.Action = action
		for _, entry := range entries(input, keys) {
			call.Target = target(entry)
			calls = append(calls, call)
		}
	}
	field := func(entry lazyjson.Value) string {
		return cmp.Or(entry.String(), entry.Any("path", "file_path", "filePath", "url").String())
	}
	switch {
	case tool == "run_commands":
		each(provenance.ActionCommand, commandLine, "commands")
	case tool == "read_files":
		each(provenance.ActionRead, func(entry lazyjson.Value) string { return source.AbsPath(dir, field(entry)) }, "files", "file_paths", "paths")
	case tool == "search_codebase":
		each(provenance.ActionSearch, field, "queries")
	case tool == "fetch_web_content":
		each(provenance.ActionOther, field, "requests")
	case tool == "editor":
		call.Action, call.Edits = provenance.ActionEdit, []provenance.Edit{editOf(input, call.Target)}
	case tool == "spawn_agent" || tool == "team_run_task" || strings.HasPrefix(tool, "subagent_"):
		call.Action, call.Target = provenance.ActionDelegate, input.Any("task", "prompt").String()
	}
	if len(calls) == 0 {
		return []provenance.Call{call}
	}
	return calls
}

// entries returns what a tool was asked for. Cline takes a list, a list in a string
// or one entry, under a key or bare.
func entries(input lazyjson.Value, keys []string) []lazyjson.Value {
	list := cmp.Or(input.Any(keys...), input)
	if inner := list.Embedded(); inner.IsArray() {
		return slices.Collect(inner.Items())
	}
	return []lazyjson.Value{list}
}

// commandLine returns a command that is given as text, or as a program and its arguments.
func commandLine(entry lazyjson.Value) string {
	words := []string{cmp.Or(entry.String(), entry.Any("command", "cmd").String())}
	for argument := range entry.Get("args").Items() {
		word, _ := syntax.Quote(argument.String(), syntax.LangBash) // only a NUL is refused, as by the system
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func editOf(input lazyjson.Value, path string) provenance.Edit {
	edit := provenance.Edit{Op: provenance.OpReplace, Path: path, Old: input.Get("old_text").String(), New: input.Get("new_text").String()}
	if at := input.Get("insert_line"); at.Exists() {
		edit.Old, edit.New = "", edit.New+"\n"
		edit.Hunks = patch.Adding(edit.New, int(max(0, at.Embedded().Int())))
	} else if edit.Old == "" {
		edit.Op = provenance.OpWrite
	}
	return edit
}

// result ends a call, or each of a batch. One outcome in place of a list is that of all.
func (d *decoder) result(block lazyjson.Value) {
	all := batch{Logged: block.Get("tool_use_id").String(), Size: 1}
	if i := slices.IndexFunc(d.Batches, func(b batch) bool { return b.Logged == all.Logged }); i >= 0 {
		all = d.Batches[i]
	}
	content := block.Get("content")
	outcomes := slices.DeleteFunc(slices.Collect(content.Embedded().Items()), func(item lazyjson.Value) bool { return !item.Get("success").Exists() })
	for i := range all.Size {
		outcome := content
		if i < len(outcomes) {
			outcome = outcomes[i]
		}
		d.finish(all.id(i), outcome, block.Get("is_error").Bool())
	}
}

func (d *decoder) finish(id string, outcome lazyjson.Value, failed bool) {
	detail := outcome.Embedded()
	failure, success := detail.Get("error").String(), detail.Get("success")
	output := func() string {
		text := source.Text(detail.Any("result", "text"))
		switch {
		case !strings.Contains(text, failure):
			return strings.TrimSpace(failure + "\n" + text)
		case text == "" && !success.Exists():
			return source.Text(outcome)
		}
		return text
	}
	result := source.Result{Failed: failed || success.Exists() && !success.Bool(), Output: output}
	if result.Failed {
		result.ExitCode = source.ExitCodeAfter("exited with code ", failure)
	}
	switch call := d.b.Answered(id); {
	case call == nil:
	case result.Failed:
		d.b.Finish(id, result)
		if words, declined := source.Element(output(), "feedback"); declined && !success.Exists() {
			toolcall.Refused(d.b, id, words)
		}
	case call.Tool == "ask_question":
		result.Detail = lazyjson.Parse(fmt.Appendf(nil, `{"answers":[%s]}`, outcome.Raw()))
		toolcall.Finish(d.b, id, result)
	default:
		if d.b.Finish(id, result); call.Tool == "editor" && len(call.Edits) == 1 {
			addEffect(&call.Edits[0], output())
		}
	}
}

// addEffect adds what the editor's report says. Its diff has lines such as "-6: text",
// with no context, so it places an edit only if it removes some.
func addEffect(edit *provenance.Edit, report string) {
	if strings.HasPrefix(report, "File created") {
		edit.Op, edit.Old, edit.Before = provenance.OpWrite, "", new("")
		return
	}
	_, diff, _ := strings.Cut(report, "\n```diff\n")
	var hunk provenance.Hunk
	for line := range strings.Lines(strings.TrimSuffix(diff, "```")) {
		label, text, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": ")
		number, err := strconv.Atoi(label)
		if err != nil || label[0] != '-' && (label[0] != '+' || hunk.Lines == nil) {
			return // it was cut short, or only adds
		}
		hunk.OldStart = cmp.Or(hunk.OldStart, -number)
		hunk.NewStart, hunk.Lines = hunk.OldStart, append(hunk.Lines, label[:1]+text)
	}
	if hunk.Lines != nil {
		edit.Hunks = []provenance.Hunk{hunk}
	}
}
