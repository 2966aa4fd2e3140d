package agent_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/agent/claudecode"
	"github.com/git-ctx/ctx/internal/agent/copilot"
	"github.com/git-ctx/ctx/internal/agent/readertest"
	"github.com/git-ctx/ctx/internal/provenance"
)

func claudeCall(id, tool, input, result string) []string {
	return []string{
		fmt.Sprintf(`{"type":"assistant","uuid":"u%s","message":{"content":[{"type":"tool_use","id":%q,"name":%q,"input":%s}]}}`, id, id, tool, input),
		fmt.Sprintf(`{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":%q,"content":%q}]}}`, id, result),
	}
}

func copilotCall(id, tool, input, result string) []string {
	return []string{
		fmt.Sprintf(`{"type":"tool.execution_start","data":{"toolCallId":%q,"toolName":%q,"arguments":%s}}`, id, tool, input),
		fmt.Sprintf(`{"type":"tool.execution_complete","data":{"toolCallId":%q,"success":true,"result":{"content":%q}}}`, id, result),
	}
}

func TestACommandThatRunsOnHasNoResultUntilItEnds(t *testing.T) {
	notice := func(task, status, summary string) string {
		return fmt.Sprintf(`{"type":"user","message":{"content":"<task-notification><task-id>%s</task-id><status>%s</status><summary>%s</summary></task-notification>"}}`, task, status, summary)
	}
	claude := func(command string, later ...string) provenance.Outcome {
		start := claudeCall("a", "Bash", `{"command":"`+command+`"}`, "Command running in background with ID: b1. Output is being written to: /tmp/b1")
		return readertest.ReadLines(t, claudecode.Reader(), append(start, later...)...).Steps[0].Call.Result()
	}
	pilot := func(later ...string) provenance.Outcome {
		start := copilotCall("a", "bash", `{"command":"npm test"}`, "> jest\n<command with shellId: 0 is still running after 30 seconds.>")
		return readertest.ReadLines(t, copilot.Reader(), append(start, later...)...).Steps[0].Call.Result()
	}
	polled := claudeCall("b", "TaskOutput", `{"task_id":"b1"}`, "<task_id>b1</task_id><status>completed</status><exit_code>0</exit_code><output>\n1 failed in 0.1s\n</output>")
	for i, c := range [][2]provenance.Outcome{
		{claude("pytest"), provenance.Pending},
		{claude("pytest", notice("b1", "killed", "was stopped")), provenance.Pending},
		{claude("pytest", notice("b2", "completed", "completed (exit code 0)")), provenance.Pending},
		{claude("pytest", notice("b1", "completed", "completed (exit code 0)")), provenance.Succeeded},
		{claude("pytest", `{"type":"user","uuid":"p","message":{"content":"And?"}}`, notice("b1", "failed", "failed with exit code 1")), provenance.Failed},
		{claude("pytest | tail", notice("b1", "completed", "completed (exit code 0)")), provenance.Unclear},
		{claude("pytest | tail", polled...), provenance.Failed},
		{pilot(), provenance.Pending},
		{pilot(copilotCall("b", "read_bash", `{"shellId":"0"}`, "<shellId: 0 completed with exit code 1>")...), provenance.Failed},
		{pilot(`{"type":"system.notification","data":{"kind":{"type":"shell_completed","shellId":"0","exitCode":0}}}`), provenance.Succeeded},
	} {
		if c[0] != c[1] {
			t.Errorf("case %d is %s, want %s", i, c[0], c[1])
		}
	}
}

func TestAFailureInTheMiddleOfALongOutputIsKept(t *testing.T) {
	noise := strings.Repeat("error: on purpose\n(pass) limiter > survives\n", 500)
	lines := claudeCall("a", "Bash", `{"command":"bun test | cat"}`, noise+"(fail) tax > rounds [1ms]\n"+noise)
	if call := readertest.ReadLines(t, claudecode.Reader(), lines...).Steps[0].Call; !call.Failed() || !strings.Contains(call.Output, "tax > rounds") {
		t.Errorf("the call is %s, with %d bytes of output", call.Result(), len(call.Output))
	}
}
