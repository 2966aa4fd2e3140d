// Package toolcall understands the tools that many agents have in common under
// slightly different names: for files and the shell, and for plans, questions and tasks.
package toolcall

import (
	"cmp"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/shell"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
	"github.com/git-ctx/ctx/internal/system/wording"
)

// A Use is a call as the model made it. A reader adds what is particular to its
// agent, and then calls [Use.Start].
type Use struct {
	provenance.Call
	Description string // the agent's own
	Input       lazyjson.Value
}

// Parse returns the use of a tool with some input, made in dir. The call keeps only
// a target of an unknown tool's input.
func Parse(tool string, input lazyjson.Value, dir string) Use {
	tool, input = unwrapped(wording.OneLine(tool), input)
	use := parseAs(plainName(tool), tool, input, dir)
	if use.Action == provenance.ActionOther {
		if name := servedName(tool, input, dir); name != "" {
			return parseAs(name, tool, input, dir)
		}
	}
	return use
}

func parseAs(name, tool string, input lazyjson.Value, dir string) Use {
	call := provenance.Call{Tool: tool, Action: provenance.ActionOther, Dir: dir}
	path := pathIn(input, dir)
	switch name {
	case "bash", "shell", "powershell", "runshellcommand", "runterminalcmd", "executecommand",
		"execute", "runinterminal", "executeshellcommand", "executeterminalcommand", "startprocess":
		call.Action, call.Target, call.Dialect = provenance.ActionCommand, input.Any("command", "cmd").String(), shell.DialectOf(name)
		call.Dir = cmp.Or(source.AbsPath(dir, input.Any("working_directory", "directory", "cwd").String()), dir)
	case "read", "readfile", "notebookread", "readtextfile", "readmultiplefiles", "getfiletextbypath":
		call.Action, call.Target = provenance.ActionRead, path
	case "grep", "grepsearch", "glob", "searchfilecontent", "codebasesearch", "semanticsearch", "websearch", "ls", "listdirectory",
		"find", "filesearch", "listdir":
		call.Action = provenance.ActionSearch
		call.Target = cmp.Or(input.Any("pattern", "glob_pattern", "query", "search_term").String(), path)
	case "agent", "task", "subagent", "runsubagent":
		call.Action, call.Target = provenance.ActionDelegate, input.Any("prompt", "task", "description").String()
	default:
		call.Target = cmp.Or(path, input.Any("url", "skill", "query").String())
		call.Edits = edits(name, input, path, dir)
		if len(call.Edits) == 0 {
			return Use{call, "", input}
		}
		call.Action, call.Target = provenance.ActionEdit, call.Edits[0].Path
		if isSet(input.Any("dryRun", "dry_run")) {
			call.Action, call.Edits = provenance.ActionRead, nil // it only shows a diff
		}
	}
	return Use{call, input.Get("description").String(), input}
}

func plainName(tool string) string { return strings.ToLower(strings.ReplaceAll(tool, "_", "")) }

// pathIn returns the file that a tool's input names, or the first of several.
func pathIn(input lazyjson.Value, dir string) string {
	name := input.Any("file_path", "path", "absolute_path", "notebook_path", "target_file", "filePath", "relative_path",
		"pathInProject", "directory_path", "filepath", "filename", "file", "paths", "filePaths")
	for first := range name.Items() {
		return source.AbsPath(dir, first.String())
	}
	return source.AbsPath(dir, name.String())
}

func isSet(flag lazyjson.Value) bool { return flag.Bool() || flag.Is("true") }
