package gemini

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/lazyjson"
	"github.com/git-ctx/ctx/internal/agent/patch"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/provenance"
)

func (d decoder) toolCall(logged lazyjson.Value) {
	args, status := logged.Get("args"), logged.Get("status")
	description := args.Any("description", "instruction").String()
	id := d.b.Call(logged.Get("id").String(), description, newCall(logged.Get("name").String(), args, d.dir)).ID
	if !status.Is("success") && !status.Is("error") && !status.Is("cancelled") {
		return
	}
	call := d.b.Lookup(id)
	if call == nil {
		return
	}
	result := source.Result{Failed: !status.Is("success"), Ended: logged.Get("timestamp").Time()}
	result.Output = func() string { return resultText(logged) }
	if call.Action == provenance.ActionCommand && !result.Failed {
		result = commandResult(result)
	}
	if len(call.Edits) == 1 && !result.Failed {
		addEffect(&call.Edits[0], args, logged.Get("resultDisplay"))
		call.Target = call.Edits[0].Path
	}
	d.b.Finish(id, result)
}

func newCall(tool string, args lazyjson.Value, dir string) provenance.Call {
	call := provenance.Call{Tool: tool, Action: provenance.ActionOther, Dir: dir}
	file := source.AbsPath(dir, args.Any("file_path", "absolute_path").String())
	switch tool {
	case "write_file":
		call.Action, call.Target = provenance.ActionEdit, file
		call.Edits = []provenance.Edit{{Op: provenance.OpWrite, Path: file, New: args.Any("ai_proposed_content", "content").String()}}
	case "replace":
		edit := provenance.Edit{
			Op: provenance.OpReplace, Path: file,
			Old: args.Get("old_string").String(), New: args.Any("ai_proposed_content", "new_string").String(),
			All: args.Get("allow_multiple").Bool() || args.Get("expected_replacements").Int() > 1,
		}
		if edit.Old == "" {
			edit.Op = provenance.OpWrite
		}
		call.Action, call.Target, call.Edits = provenance.ActionEdit, file, []provenance.Edit{edit}
	case "run_shell_command":
		call.Action, call.Target = provenance.ActionCommand, args.Get("command").String()
		call.Dir = cmp.Or(source.AbsPath(dir, args.Any("dir_path", "directory").String()), dir)
	case "read_file", "read_many_files":
		call.Action, call.Target = provenance.ActionRead, file
	case "glob", "grep_search", "search_file_content":
		call.Action, call.Target = provenance.ActionSearch, args.Get("pattern").String()
	case "list_directory":
		call.Action, call.Target = provenance.ActionSearch, source.AbsPath(dir, args.Any("dir_path", "path").String())
	case "invoke_agent", "delegate_to_agent", "codebase_investigator", "generalist":
		call.Action, call.Target = provenance.ActionDelegate, args.Any("prompt", "objective", "request").String()
	case "google_web_search", "web_fetch":
		call.Target = args.Any("query", "url", "prompt").String()
	}
	return call
}

// addEffect adds what an edit really did, which may not be what it asked for:
// the tool matches loosely, and the person can change an edit before accepting it.
func addEffect(edit *provenance.Edit, args, display lazyjson.Value) {
	stat := display.Get("diffStat")
	edit.Amended = args.Get("modified_by_user").Bool() || stat.Get("user_added_lines").Int() > 0 || stat.Get("user_removed_lines").Int() > 0
	edit.Path = cmp.Or(source.AbsPath("", display.Get("filePath").String()), edit.Path)
	edit.Hunks = patch.Hunks(display.Get("fileDiff").String())
	if before := display.Get("originalContent"); before.IsString() || display.Get("isNewFile").Bool() {
		edit.Before = new(before.String())
	}
}

func resultText(logged lazyjson.Value) string {
	for part := range logged.Get("result").Items() {
		if text := part.Get("functionResponse", "response").Any("error", "output").String(); text != "" {
			return strings.TrimSuffix(strings.TrimPrefix(text, "<untrusted_context>\n"), "\n</untrusted_context>")
		}
	}
	return logged.Get("resultDisplay").String()
}

// commandResult finds out how a command ended. Its status is always "success",
// and only the lines that follow its output tell.
func commandResult(result source.Result) source.Result {
	text := result.Output()
	result.Failed = strings.HasPrefix(text, "Command was cancelled") || strings.HasPrefix(text, "Command was automatically cancelled")
	for _, label := range []string{"Process Group PGID", "Background PIDs", "Signal", "Exit Code"} {
		start := strings.LastIndexByte(text, '\n')
		value, found := strings.CutPrefix(text[start+1:], label+": ")
		if !found || start < 0 {
			continue
		}
		text = text[:start]
		switch label {
		case "Signal":
			result.Failed = result.Failed || value != "(none)"
		case "Exit Code":
			result.ExitCode, _ = strconv.Atoi(value)
		}
	}
	// Older versions restate the command first, and always have an error line.
	if _, output, restated := strings.Cut(text, "\nOutput: "); restated && strings.HasPrefix(text, "Command: ") {
		text = strings.TrimSuffix(output, "\nError: (none)")
	}
	if text = strings.TrimPrefix(text, "Output: "); text == "(empty)" {
		text = ""
	}
	result.Output = func() string { return text }
	return result
}
