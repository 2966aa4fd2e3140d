package claudecode

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/agent/toolcall"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// result finishes a call. Detail is an object only after a success, and some
// subagents' records have none.
func (d *decoder) result(record, block, detail lazyjson.Value) {
	content := block.Get("content")
	outcome := source.Result{
		Failed: block.Get("is_error").Bool() || detail.Get("interrupted").Bool() ||
			bytes.HasPrefix(content.Word(), []byte("<tool_use_error>")),
		Output: func() string { return source.Text(content) },
		Detail: detail,
	}
	if outcome.Failed {
		firstLine, _, _ := strings.Cut(outcome.Output(), "\n")
		outcome.ExitCode = source.ExitCodeAfter("Exit code ", firstLine)
	}
	id := block.Get("tool_use_id").String()
	// A program that drives Claude Code passes on the person's words bare.
	if outcome.Failed && record.Get("holdsPersonsWords").Bool() && !strings.HasPrefix(outcome.Output(), "The user ") {
		toolcall.Refused(d.b, id, outcome.Output())
	}
	call := toolcall.Finish(d.b, id, outcome)
	if call == nil {
		return
	}
	if d.taskOutput(call.Tool, outcome.Output); d.b.Log.Brief || !detail.IsObject() {
		return
	}
	switch call.Action {
	case provenance.ActionEdit:
		addEffect(call.Edits, detail)
	case provenance.ActionCommand:
		call.Commit = cmp.Or(detail.Get("gitOperation", "commit", "sha").String(), call.Commit)
		call.Edits = observedEdits(detail.Get("bashEditDiff"), d.Dir)
	}
}

// addEffect adds what the tool found and did to the edits that were asked for.
func addEffect(edits []provenance.Edit, detail lazyjson.Value) {
	if len(edits) == 0 {
		return
	}
	first := &edits[0]
	if notebook := detail.Get("updated_file"); notebook.IsString() && !notebook.Is("") {
		first.Op, first.New, first.Before = provenance.OpWrite, notebook.String(), new(detail.Get("original_file").String())
		return
	}
	if original := detail.Any("originalFile", "originalFileContents"); original.IsString() || detail.Get("type").Is("create") {
		first.Before = new(original.String())
	}
	for i := range edits {
		edits[i].Amended = detail.Get("userModified").Bool()
	}
	if len(edits) == 1 { // otherwise the patch is of them all
		first.Hunks = hunks(detail.Get("structuredPatch"))
	}
	// The tool adapts quotation marks to the file's.
	if old := detail.Get("oldString"); old.IsString() && !first.Amended && detail.Get("newString").IsString() {
		first.Old, first.New = old.String(), detail.Get("newString").String()
	}
}

func observedEdits(diff lazyjson.Value, dir string) (edits []provenance.Edit) {
	for file := range diff.Get("files").Items() {
		edit := provenance.Edit{
			Op:       provenance.OpPatch,
			Path:     source.AbsPath(dir, file.Get("filePath").String()),
			Hunks:    hunks(file.Get("hunks")),
			Observed: true,
		}
		if file.Get("created").Bool() {
			edit.Before = new("")
		}
		if file.Get("deleted").Bool() {
			edit.Op = provenance.OpDelete
		}
		if edit.Path != "" {
			edits = append(edits, edit)
		}
	}
	return edits
}

// hunks converts a patch. It was made for display: leading tabs are spaces.
func hunks(patch lazyjson.Value) (converted []provenance.Hunk) {
	for hunk := range patch.Items() {
		var lines []string
		for line := range hunk.Get("lines").Items() {
			if text := cmp.Or(line.String(), " "); text[0] == ' ' || text[0] == '+' || text[0] == '-' {
				lines = append(lines, strings.TrimSuffix(text, "\r"))
			}
		}
		converted = append(converted, provenance.Hunk{
			OldStart: int(max(0, hunk.Get("oldStart").Int())),
			NewStart: int(max(0, hunk.Get("newStart").Int())),
			Lines:    lines,
		})
	}
	return converted
}

// notices reads how commands in the background ended. One that was stopped has no result.
func (d *decoder) notices(content lazyjson.Value) {
	const tag = "<task-notification>"
	if raw := content.Raw(); !bytes.Contains(raw[:min(len(raw), 100)], []byte("task-notification")) {
		return
	}
	for _, notice := range strings.Split(source.Text(content), tag)[1:] {
		task, _ := source.Element(notice, "task-id")
		summary, _ := source.Element(notice, "summary")
		if status, _ := source.Element(notice, "status"); status == "completed" || status == "failed" {
			d.b.FinishLate(task, source.Result{Failed: status == "failed", ExitCode: source.ExitCodeAfter("exit code ", summary)})
		}
	}
}

// taskOutput reads the same from the result of a tool that asks after such a command.
func (d *decoder) taskOutput(tool string, text func() string) {
	if tool != "TaskOutput" {
		return
	}
	head, output, _ := strings.Cut(text(), "<output>")
	task, _ := source.Element(head, "task_id")
	if status, _ := source.Element(head, "status"); status == "completed" || status == "failed" {
		d.b.FinishLate(task, source.Result{
			Failed: status == "failed", ExitCode: source.ExitCodeAfter("<exit_code>", head),
			Output: func() string { return strings.TrimSuffix(strings.TrimSpace(output), "</output>") },
		})
	}
}
