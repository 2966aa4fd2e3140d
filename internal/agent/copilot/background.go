package copilot

import (
	"strings"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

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
