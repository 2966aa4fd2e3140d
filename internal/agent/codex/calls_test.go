package codex_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/git-ctx/ctx/internal/agent/codex"
	"github.com/git-ctx/ctx/internal/agent/readertest"
)

const (
	addA    = "*** Begin Patch\n*** Add File: a\n+x\n*** End Patch"
	applied = "Success. Updated the following files:"
)

func quoted(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

func event(payload string) string { return `{"type":"event_msg","payload":` + payload + `}` }

func item(fields string) string { return event(`{"type":"item_completed","item":{` + fields + `}}`) }

func call(id, tool, arguments string) string {
	return fmt.Sprintf(`{"type":"response_item","payload":{"type":"function_call","call_id":%q,"name":%q,"arguments":%s}}`, id, tool, quoted(arguments))
}

// script returns a code-mode call with the id "1".
func script(code string) string {
	return fmt.Sprintf(`{"type":"response_item","payload":{"type":"custom_tool_call","call_id":"1","name":"exec","input":%s}}`, quoted(code))
}

func output(id string, parts ...string) string {
	return fmt.Sprintf(`{"type":"response_item","payload":{"type":"function_call_output","call_id":%q,"output":%s}}`, id, quoted(parts))
}

func ran(id, command string, exit int, text string) string {
	status := map[bool]string{true: "completed", false: "failed"}[exit == 0]
	return item(fmt.Sprintf(`"type":"CommandExecution","id":%q,"process_id":"7","command":["bash","-lc",%q],"exit_code":%d,"status":%q,"aggregated_output":%q`,
		id, command, exit, status, text))
}

func header(status string) string { return status + "\nWall time 0.1 seconds\nOutput:\n" }

func TestOutcomes(t *testing.T) {
	shellPatch := func(then string) string {
		return quoted(map[string]string{"cmd": "apply_patch '" + addA + "'; " + then})
	}
	const shown = `"apply_patch '*** Begin Patch\n*** Add File: a\n+x\n*** End Patc"`
	for name, test := range map[string]struct{ records, want []string }{
		"commands that end out of order, and a loop": {
			[]string{
				script(`await Promise.all([tools.exec_command({cmd:"slow"}), tools.exec_command({cmd:"fast"})]); for (c of cs) tools.exec_command({cmd:c})`),
				ran("e1", "fast", 0, "f"), ran("e2", "slow", 3, "s"), ran("e3", "c1", 0, ""), ran("e4", "c2", 0, ""),
				output("1", header("Script completed")),
			},
			[]string{`exec_command failed(3) "slow" -> "s"`, `exec_command ok "fast" -> "f"`, `exec_command ok "c1"`, `exec_command ok "c2"`},
		},
		"a failed patch stops its script": {
			[]string{
				script(`await tools.exec_command({cmd:"ls"}); await tools.apply_patch(` + quoted(addA) + `); tools.exec_command({cmd:"git commit"})`),
				output("1", header("Script failed"), "Script error:\napply_patch verification failed: no"),
			},
			[]string{`exec_command ok "ls"`, `apply_patch failed "/w/a" [write +"x\n"] -> "apply_patch verification failed: no"`},
		},
		"a script fails after its calls": {
			[]string{script(`await tools.exec_command({cmd:"ls"}); oops()`), ran("e", "ls", 0, ""), output("1", header("Script failed"), "Script error:\nno oops")},
			[]string{`exec_command ok "ls"`, `exec failed "" -> "no oops"`},
		},
		"a script goes on in the background": {
			[]string{
				script(`text(await tools.exec_command({cmd:"make"}))`), output("1", header("Script running with cell ID 4")),
				call("2", "wait", `{"cell_id":"4"}`), output("2", header("Script completed"), `{"exit_code":2,"output":"no rule"}`),
			},
			[]string{`exec_command failed(2) "make" -> "no rule"`, `wait ok ""`},
		},
		"a slow commit is heard of by a later call": {
			[]string{
				call("1", "exec_command", `{"cmd":"git commit"}`), output("1", "Wall time: 10 seconds\nProcess running with session ID 7\nOutput:\n"),
				call("2", "write_stdin", `{"session_id":7}`), output("2", "Wall time: 1 seconds\nProcess exited with code 0\nOutput:\n[main 1a2b3c4] S"),
			},
			[]string{`exec_command ok "git commit" commit 1a2b3c4 -> "[main 1a2b3c4] S"`, `write_stdin ok "" -> "[main 1a2b3c4] S"`},
		},
		"a slow command's item comes after its script": {
			[]string{
				script(`text(await tools.exec_command({cmd:"make"}))`),
				output("1", header("Script completed"), `{"wall_time_seconds":10,"session_id":7,"output":""}`), ran("e", "make", 2, "late"),
			},
			[]string{`exec_command failed(2) "make" -> "late"`},
		},
		"a patch is applied and the command after it fails": {
			[]string{call("1", "exec_command", shellPatch("false")), ran("1", "apply_patch '"+addA+"'; false", 1, applied)},
			[]string{`exec_command failed(1) ` + shown + `(69 bytes) -> "` + applied + `"`, `apply_patch ok "/w/a" [write +"x\n"]`},
		},
		"a patch is refused and the command after it succeeds": {
			[]string{call("1", "exec_command", shellPatch("true")), output("1", "Exit code: 0\nWall time: 0\nOutput:\nFailed to find it")},
			[]string{`exec_command ok ` + shown + `(68 bytes) -> "Failed to find it"`, `apply_patch failed "/w/a" [write +"x\n"] -> "Failed to find it"`},
		},
		"the person declines": {
			[]string{
				script(`await tools.apply_patch(p)`),
				item(`"type":"FileChange","id":"e","status":"declined","changes":{"/w/a":{"type":"add","content":"x"}}`),
				call("2", "shell", `{"command":["rm","a b"]}`), output("2", "exec command rejected by user"),
			},
			[]string{`apply_patch failed "/w/a" [write +"x"]`, `shell failed "rm 'a b'" -> "exec command rejected by user"`},
		},
		"what the person types": {
			[]string{
				event(`{"type":"user_message","message":"# Context from my IDE setup:\nsecret.txt\n## My request for Codex:\nFix it"}`),
				script(`await tools.exec_command({cmd:c})`),
				item(`"type":"CommandExecution","id":"u","source":"user_shell","command":["sed","-i","s/a/b/","f"],"status":"completed"`),
			},
			[]string{`prompt "Fix it"`, `exec_command pending ""`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			records := append([]string{`{"type":"session_meta","payload":{"id":"s","cwd":"/w"}}`}, test.records...)
			readertest.WantSteps(t, readertest.ReadLines(t, codex.Reader(), records...), test.want...)
		})
	}
}
