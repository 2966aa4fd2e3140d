// Package toolcall understands the tools that many agents have in common under
// slightly different names: for files and the shell, and for plans, questions and tasks.
package toolcall

import (
	"cmp"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/patch"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/shell"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
	"github.com/git-ctx/ctx/internal/system/wording"
)

// Parse returns the call of a tool with some input, made in dir, and the
// agent's description of it. Of an unknown tool's input it keeps only a target.
func Parse(tool string, input lazyjson.Value, dir string) (description string, call provenance.Call) {
	call = provenance.Call{Tool: wording.OneLine(tool), Action: provenance.ActionOther, Dir: dir}
	path := source.AbsPath(dir, input.Any("file_path", "path", "absolute_path", "notebook_path", "target_file").String())
	switch name := plainName(call.Tool); name {
	case "bash", "shell", "powershell", "runshellcommand", "runterminalcmd", "executecommand":
		call.Action, call.Target, call.Dialect = provenance.ActionCommand, input.Any("command", "cmd").String(), shell.DialectOf(name)
		call.Dir = cmp.Or(source.AbsPath(dir, input.Any("working_directory", "directory", "cwd").String()), dir)
	case "read", "readfile", "notebookread":
		call.Action, call.Target = provenance.ActionRead, path
	case "grep", "grepsearch", "glob", "searchfilecontent", "codebasesearch", "semanticsearch", "websearch", "ls", "listdirectory":
		call.Action = provenance.ActionSearch
		call.Target = cmp.Or(input.Any("pattern", "glob_pattern", "query", "search_term").String(), path)
	case "agent", "task", "subagent":
		call.Action, call.Target = provenance.ActionDelegate, input.Any("prompt", "description").String()
	default:
		call.Target = cmp.Or(path, input.Any("url", "skill", "query").String())
		call.Edits = edits(name, input, path, dir)
		if len(call.Edits) == 0 {
			return "", call
		}
		call.Action, call.Target = provenance.ActionEdit, call.Edits[0].Path
	}
	return input.Get("description").String(), call
}

func plainName(tool string) string { return strings.ToLower(strings.ReplaceAll(tool, "_", "")) }

func edits(name string, input lazyjson.Value, path, dir string) []provenance.Edit {
	if name == "applypatch" {
		return patch.Edits(cmp.Or(input.String(), input.Any("patch", "input").String()), dir)
	}
	if path == "" {
		return nil
	}
	switch name {
	case "write", "writefile", "writetofile", "create", "createfile", "edit", "editfile", "replace", "strreplace",
		"searchreplace", "multiedit", "multistrreplace", "notebookedit":
		if found := Edits(input, path); len(found) > 0 {
			return found
		}
		// Malformed input writes nothing, but is still an attempt on the file.
		return []provenance.Edit{{Op: provenance.OpReplace, Path: path}}
	case "delete", "deletefile":
		return []provenance.Edit{{Op: provenance.OpDelete, Path: path}}
	}
	return nil
}

// Edits returns the edits of a file that a tool's input has the shape of.
func Edits(input lazyjson.Value, path string) (found []provenance.Edit) {
	if cell := input.Get("new_source"); cell.IsString() {
		// The tool stores a cell's source as one JSON string.
		return []provenance.Edit{{Op: provenance.OpReplace, Path: path, New: `"source": ` + string(cell.Raw())}}
	}
	if text := input.Any("new_string", "replacement"); text.IsString() {
		return []provenance.Edit{{
			Op: provenance.OpReplace, Path: path, Old: input.Get("old_string").String(), New: text.String(),
			All: input.Get("replace_all").Bool() || input.Get("replace_all").Is("true") || input.Get("expected_replacements").Int() > 1,
		}}
	}
	if text := input.Any("content", "contents", "file_text"); text.IsString() {
		return []provenance.Edit{{Op: provenance.OpWrite, Path: path, New: text.String()}}
	}
	for edit := range input.Get("edits").Items() {
		found = append(found, Edits(edit, path)...)
	}
	return found
}
