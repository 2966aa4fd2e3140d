package gemini

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/patch"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/agent/toolcall"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

func (d *decoder) toolCall(logged lazyjson.Value) {
	args, status := logged.Get("args"), logged.Get("status")
	id := parse(logged.Get("name").String(), args, d.dir).Start(d.b, logged.Get("id").String())
	call := d.b.Lookup(id)
	if call == nil || !status.Is("success") && !status.Is("error") && !status.Is("cancelled") {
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
	toolcall.Finish(d.b, id, result)
}

func parse(tool string, args lazyjson.Value, dir string) toolcall.Use {
	call := toolcall.Parse(tool, args, dir)
	call.Description = args.Any("description", "instruction").String()
	switch folder := source.AbsPath(dir, args.Get("dir_path").String()); tool {
	case "run_shell_command":
		call.Dir = cmp.Or(folder, call.Dir)
	case "list_directory":
		call.Target = cmp.Or(folder, call.Target)
	case "read_many_files":
		call.Action = provenance.ActionRead
	case "invoke_agent", "delegate_to_agent", "codebase_investigator", "generalist":
		call.Action, call.Target = provenance.ActionDelegate, args.Any("prompt", "objective", "request").String()
	}
	for i := range call.Edits {
		edit := &call.Edits[i]
		edit.New = cmp.Or(args.Get("ai_proposed_content").String(), edit.New)
		edit.All = edit.All || args.Get("allow_multiple").Bool()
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
