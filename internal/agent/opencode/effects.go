package opencode

import (
	"path"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/patch"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// effects works out what shell commands changed. OpenCode lists the files that
// changed during each response, and keeps one diff of the whole turn. So a file's
// diff is a command's effect if nothing else in the turn can have caused it.
type effects struct {
	root   string
	diffs  lazyjson.Value
	causes map[string]*provenance.Call // nil where there is no single one
}

// add notes the calls of one response, and the files that changed during it.
func (e *effects) add(root string, calls []*provenance.Call, changed []string) {
	if e.root = root; e.causes == nil {
		e.causes = map[string]*provenance.Call{}
	}
	for _, file := range changed {
		if _, again := e.causes[file]; again {
			e.causes[file] = nil
		} else {
			e.causes[file] = soleCause(calls, file)
		}
	}
	for _, call := range calls {
		for _, edit := range call.Edits {
			e.causes[edit.Path], e.causes[edit.From] = nil, nil
		}
	}
}

func soleCause(calls []*provenance.Call, file string) *provenance.Call {
	var commands []*provenance.Call
	for _, call := range calls {
		if call.Action == provenance.ActionDelegate {
			return nil
		}
		if call.Action == provenance.ActionCommand {
			commands = append(commands, call)
		}
	}
	if len(commands) > 1 {
		commands = slices.DeleteFunc(commands, func(call *provenance.Call) bool { return !strings.Contains(call.Target, path.Base(file)) })
	}
	if len(commands) != 1 {
		return nil
	}
	return commands[0]
}

// credit gives commands their effects, and starts the next turn.
func (e *effects) credit() {
	for diff := range e.diffs.Items() {
		file := source.AbsPath(e.root, diff.Get("file").String())
		if command := e.causes[file]; command != nil {
			if edit, usable := observedEdit(file, diff); usable {
				command.Edits = append(command.Edits, edit)
			}
		}
	}
	*e = effects{}
}

func observedEdit(file string, diff lazyjson.Value) (edit provenance.Edit, usable bool) {
	edit = provenance.Edit{Op: provenance.OpPatch, Path: file, Observed: true}
	switch status := diff.Get("status"); {
	case status.Is("deleted"):
		edit.Op = provenance.OpDelete
		return edit, true
	case diff.Get("after").IsString():
		edit.Op, edit.New, edit.Before = provenance.OpWrite, diff.Get("after").String(), new(diff.Get("before").String())
		return edit, edit.New != *edit.Before
	case status.Is("added"):
		edit.Before = new("")
	}
	edit.Hunks = patch.Hunks(diff.Get("patch").String())
	return edit, edit.Hunks != nil
}
