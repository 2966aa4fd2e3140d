package opencode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/patch"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/agent/toolcall"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// tool adds a part that holds a call and, once there is one, its result.
func (d *decoder) tool(p parsedPart, dir string) *provenance.Call {
	state := p.Get("state")
	input, metadata, status := state.Get("input"), state.Get("metadata"), state.Get("status")
	if status.Is("pending") || status.Is("streaming") {
		return nil // the model is still writing its arguments
	}
	id, times := p.Get("callID").String(), state.Get("time")
	if p.Get("name").Exists() { // OpenCode 2
		id, times = p.Get("id").String(), p.Get("time")
	}
	if id == "" || d.b.Lookup(id) != nil {
		id = p.id
	}
	if started := times.Any("start", "ran").Time(); started.After(d.b.Time) {
		d.b.Time = started
	}
	call := d.b.Lookup(parse(p.Any("tool", "name").String(), input, dir).Start(d.b, id))
	inBackground := status.Is("completed") && metadata.Get("status").Is("running")
	if call == nil || inBackground || !status.Is("completed") && !status.Is("error") {
		return call
	}
	// A command that was stopped has a null exit code.
	stopped := string(metadata.Get("exit").Raw()) == "null" || metadata.Get("timeout").Bool() || metadata.Get("signal").Exists()
	toolcall.Finish(d.b, id, source.Result{
		Failed:   status.Is("error") || stopped || call.Tool == "invalid",
		ExitCode: int(metadata.Get("exit").Int()),
		Ended:    times.Any("end", "completed").Time(),
		Output:   func() string { return outputOf(state) },
		Detail:   metadata,
	})
	if call.Outcome == provenance.Succeeded && len(call.Edits) == 1 {
		addEffect(&call.Edits[0], state)
	}
	return call
}

func outputOf(state lazyjson.Value) string {
	failure := state.Get("error")
	if !failure.IsObject() {
		return source.Text(state.Any("error", "output", "content"))
	}
	// OpenCode 2 logs the person's words alone, under the same type as a rule's refusal.
	message := failure.Get("message").String()
	if failure.Get("type").Is("permission.rejected") && !strings.HasPrefix(message, "Permission denied") {
		return "The user rejected this call, with feedback: " + message
	}
	return strings.TrimSpace(message + "\n" + source.Text(state.Get("content")))
}

func parse(tool string, input lazyjson.Value, dir string) toolcall.Use {
	use := toolcall.Parse(tool, input, dir)
	use.Description = input.Get("description").String()
	switch tool {
	case "edit", "multiedit":
		for i, edit := range use.Edits {
			if edit.Old == "" {
				use.Edits[i].Op = provenance.OpWrite
			}
		}
	case "apply_patch", "patch":
		use.Action, use.Edits = provenance.ActionEdit, patch.Edits(input.Get("patchText").String(), dir)
		use.Target = patch.Target(use.Edits)
	case "bash", "shell":
		use.Dir = cmp.Or(source.AbsPath(dir, input.Get("workdir").String()), dir)
	}
	return use
}

// addEffect adds what the result says about an edit, which the tool may have
// matched loosely.
func addEffect(edit *provenance.Edit, state lazyjson.Value) {
	metadata := state.Get("metadata")
	if before := metadata.Get("filediff", "before"); before.IsString() {
		edit.Before = new(before.String())
	} else if exists := metadata.Get("exists"); exists.Exists() && !exists.Bool() || strings.HasPrefix(source.Text(state.Get("content")), "Created file") {
		edit.Before = new("")
	}
	if edit.Op != provenance.OpReplace && (edit.Op != provenance.OpWrite || edit.Before != nil) {
		return
	}
	edit.Hunks = reindented(patch.Hunks(metadata.Get("diff").String()), edit.New)
	if files := slices.Collect(metadata.Get("files").Items()); edit.Op == provenance.OpReplace && len(files) == 1 && !files[0].Get("more").Bool() {
		edit.Hunks = patch.Hunks(files[0].Get("patch").String()) // OpenCode 2 leaves these as they are
	}
}

// reindented puts back the indentation that OpenCode strips from all lines of a
// diff. It returns nil if the text that was written does not show how much.
func reindented(hunks []provenance.Hunk, written string) []provenance.Hunk {
	indent, known := strippedIndent(hunks, written)
	if !known {
		return nil
	}
	for _, hunk := range hunks {
		for i, line := range hunk.Lines {
			if len(line) > 1 {
				hunk.Lines[i] = line[:1] + indent + line[1:]
			}
		}
	}
	return hunks
}

// strippedIndent compares the first added line with the lines that were written.
func strippedIndent(hunks []provenance.Hunk, written string) (indent string, known bool) {
	if len(hunks) == 0 {
		return "", false
	}
	first := slices.IndexFunc(hunks[0].Lines, func(line string) bool { return line[0] == '+' && strings.TrimSpace(line[1:]) != "" })
	if first < 0 {
		return "", false
	}
	for line := range strings.Lines(written) {
		before, same := strings.CutSuffix(strings.TrimRight(line, "\r\n"), hunks[0].Lines[first][1:])
		if same && strings.TrimSpace(before) == "" {
			if known && before != indent {
				return "", false
			}
			indent, known = before, true
		}
	}
	return indent, known
}
