package claudecode

import (
	"bytes"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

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
