package copilot

import (
	"cmp"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/agent/toolcall"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// parse converts a call's arguments. Edits come from there alone: the diff in
// a result is made for display, and misplaces blank lines.
func parse(tool string, args lazyjson.Value, dir string) toolcall.Use {
	kind := tool
	if tool == "str_replace_editor" {
		kind = args.Get("command").String()
	}
	call := toolcall.Parse(kind, args, dir)
	call.Tool, call.Description = tool, args.Get("description").String()
	switch kind {
	case "edit", "str_replace", "insert":
		call.Action = provenance.ActionEdit
		call.Edits = []provenance.Edit{{
			Op: provenance.OpReplace, Path: call.Target, Old: args.Get("old_str").String(), New: args.Get("new_str").String(),
		}}
	case "view":
		call.Action = provenance.ActionRead
	case "rg":
		call.Action, call.Target = provenance.ActionSearch, args.Get("pattern").String()
	}
	return call
}

func (d *decoder) finish(data lazyjson.Value) {
	id := data.Get("toolCallId").String()
	call := d.b.Answered(id)
	if call == nil {
		return
	}
	result := source.Result{Failed: !data.Get("success").Bool(), Output: func() string {
		return cmp.Or(data.Get("error", "message").String(), data.Get("result", "content").String())
	}}
	if exit := data.Get("shellExecution", "exitCode"); exit.Exists() {
		result.ExitCode = int(exit.Int())
	} else if call.Action == provenance.ActionCommand {
		result.ExitCode = trailingExitCode(result.Output())
	}
	toolcall.Finish(d.b, id, result)
	d.polled(call.Tool, result.Output)
	markNewFiles(call, data.Get("fileEdits"))
}

// trailingExitCode reads "<exited with exit code 1>", which is all that older
// versions log.
func trailingExitCode(output string) int {
	if output = strings.TrimSpace(output); !strings.HasSuffix(output, ">") {
		return 0
	}
	return source.ExitCodeAfter("with exit code ", output[strings.LastIndexByte(output, '<')+1:])
}

func markNewFiles(call *provenance.Call, changes lazyjson.Value) {
	created := map[string]bool{}
	for change := range changes.Items() {
		created[source.AbsPath(call.Dir, change.Get("path").String())] = change.Get("kind").Is("create")
	}
	for i, edit := range call.Edits {
		if edit.Op == provenance.OpWrite && created[edit.Path] {
			call.Edits[i].Before = new("")
		}
	}
}

// notice reads how a command that ran on ended.
func (d *decoder) notice(kind lazyjson.Value) {
	if exit := kind.Get("exitCode"); kind.Get("type").Is("shell_completed") && exit.Exists() {
		d.b.FinishLate(kind.Get("shellId").String(), source.Result{ExitCode: int(exit.Int())})
	}
}

// polled reads the same from a tool such as read_bash, whose result ends with
// "<shellId: 0 completed with exit code 1>".
func (d *decoder) polled(tool string, text func() string) {
	if !strings.HasPrefix(tool, "read_") {
		return
	}
	output := text()
	shell, ending, _ := strings.Cut(strings.TrimPrefix(output[strings.LastIndexByte(output, '<')+1:], "shellId: "), " ")
	if strings.HasPrefix(ending, "completed with exit code ") {
		d.b.FinishLate(shell, source.Result{ExitCode: trailingExitCode(output), Output: text})
	}
}
