package copilot

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/lazyjson"
	"github.com/git-ctx/ctx/internal/agent/patch"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/provenance"
)

// newCall converts a call's arguments. Edits come from there alone: the diff in
// a result is made for display, and misplaces blank lines.
func newCall(tool string, args lazyjson.Value, dir string) provenance.Call {
	call := provenance.Call{Tool: tool, Action: provenance.ActionOther, Dir: dir}
	file := source.AbsPath(dir, args.Get("path").String())
	if tool == "str_replace_editor" {
		tool = args.Get("command").String()
	}
	switch tool {
	case "create":
		call.Action, call.Target = provenance.ActionEdit, file
		call.Edits = []provenance.Edit{{Op: provenance.OpWrite, Path: file, New: args.Get("file_text").String()}}
	case "edit", "str_replace", "insert":
		call.Action, call.Target = provenance.ActionEdit, file
		call.Edits = []provenance.Edit{{Op: provenance.OpReplace, Path: file, Old: args.Get("old_str").String(), New: args.Get("new_str").String()}}
	case "apply_patch":
		call.Action, call.Edits = provenance.ActionEdit, patch.Edits(cmp.Or(args.String(), args.Any("input", "patch").String()), dir)
		call.Target = patch.Target(call.Edits)
	case "bash", "powershell":
		call.Action, call.Target = provenance.ActionCommand, args.Get("command").String()
	case "view":
		call.Action, call.Target = provenance.ActionRead, file
	case "grep", "rg", "glob":
		call.Action, call.Target = provenance.ActionSearch, args.Get("pattern").String()
	case "task":
		call.Action, call.Target = provenance.ActionDelegate, args.Get("prompt").String()
	case "web_fetch", "web_search":
		call.Target = args.Any("url", "query").String()
	}
	return call
}

func (d decoder) finish(data lazyjson.Value) {
	id := data.Get("toolCallId").String()
	call := d.b.Lookup(id)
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
	d.b.Finish(id, result)
	markNewFiles(call, data.Get("fileEdits"))
}

// trailingExitCode reads "<exited with exit code 1>", which is all that older
// versions log.
func trailingExitCode(output string) int {
	output = strings.TrimSpace(output)
	_, code, _ := strings.Cut(output[strings.LastIndexByte(output, '<')+1:], "with exit code ")
	digits, closed := strings.CutSuffix(code, ">")
	if exit, err := strconv.Atoi(digits); closed && err == nil {
		return exit
	}
	return 0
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
