package cline_test

import (
	"fmt"
	"testing"

	"github.com/git-ctx/ctx/internal/agent/readertest"
)

func said(role, text string) string {
	return fmt.Sprintf(`{"role":%q,"content":[{"type":"text","text":%q}]}`, role, text)
}

func use(id, tool, input string) string {
	return fmt.Sprintf(`{"role":"assistant","content":[{"type":"tool_use","id":%q,"name":%q,"input":%s}]}`, id, tool, input)
}

func result(id, content string) string {
	return fmt.Sprintf(`{"role":"user","content":[{"type":"tool_result","tool_use_id":%q,"content":%s}]}`, id, content)
}

func declined(id, reason string) string {
	return result(id, fmt.Sprintf(`%q,"is_error":true`, fmt.Sprintf(`{"error":%q}`, reason)))
}

func TestOnlyWhatWasTypedIsAPrompt(t *testing.T) {
	readertest.WantSteps(t, readertest.ReadLines(t, reader,
		said("user", `<user_input mode="plan">Plan the tax</user_input>`+"\n"+`<file_content path="a">x</file_content>`),
		said("assistant", "1. Add a rate"),
		said("user", `<user_input mode="act"><mode_notice>Switched.</mode_notice>The user approved switching to act mode. Continue.</user_input>`),
		said("assistant", "Added."),
		said("user", "[SYSTEM] This run is not complete"),
		said("user", `<user_input mode="act">[TASK RESUMPTION] Please continue</user_input>`),
		`{"role":"user","content":"A hook says no","metadata":{"displayRole":"system"}}`,
		`{"role":"user","content":"Try again","metadata":{"kind":"recovery_notice"}}`,
		said("user", `<user_input mode="act"><user_command slash="review">Long rules</user_command> the cart</user_input>`),
		said("user", `Why <user_input>x</user_input>?`),
		use("end", "submit_and_exit", `{"summary":"All done."}`),
	), `prompt "Plan the tax"`, `plan "1. Add a rate"`, `message "Added."`, `prompt "/review the cart"`,
		`prompt "Why <user_input>x</user_input>?"`, `message "All done."`)
}

func TestAResponseHasClinesOwnCost(t *testing.T) {
	usage := readertest.ReadLines(t, reader,
		`{"id":"a","role":"assistant","content":"Done.","metrics":{"inputTokens":9,"cost":0.25}}`,
		`{"id":"b","role":"assistant","content":"Done.","metrics":{"inputTokens":9}}`,
	).Usage
	if len(usage) != 2 || usage[0].USD != 0.25 || usage[1].USD != 0 {
		t.Errorf("got %+v, want $0.25 and no figure", usage)
	}
}

func TestEachCommandOfABatchHasItsOwnResult(t *testing.T) {
	const id = "functions.run_commands:0" // some providers start again at each response
	readertest.WantSteps(t, readertest.ReadLines(t, reader,
		use(id, "run_commands", `{"commands":["ls",{"command":"git","args":["commit","-m","Add tax"]}]}`),
		result(id, `[{"result":"a.py","success":true},{"result":"","error":"Command exited with code 128","success":false}]`),
		use(id, "run_commands", `{"commands":"[\"make\",\"make test\"]"}`),
		declined(id, "Denied by user"),
		use("bare", "run_commands", `"pwd"`),
		use("read", "read_files", `{"paths":["/a",{"filePath":"/b"}]}`),
	), `run_commands ok "ls" -> "a.py"`, `run_commands failed(128) "git commit -m 'Add tax'" -> "Command exited with code 128"`,
		`run_commands failed "make" -> "Denied by user"`, `run_commands failed "make test" -> "Denied by user"`,
		`run_commands pending "pwd"`, `read_files pending "/a"`, `read_files pending "/b"`)
}

func TestQuestionsAndRefusals(t *testing.T) {
	readertest.WantSteps(t, readertest.ReadLines(t, reader,
		use("ask", "ask_question", `{"question":"Which rate?","options":["7","19"]}`),
		result("ask", `"19"`),
		use("edit", "editor", `{"path":"/a","new_text":"x"}`),
		declined("edit", "Denied.\n<feedback>\nUse b\n</feedback>"),
	), `ask_question ok "" -> "19"`, `question "Which rate?\n- 7\n- 19"`, `answer "19"`,
		`editor failed "/a" [write +"x"] -> "Denied.\n<feedback>\nUse b\n</feedback>"`, `refusal "Use b"`)
}

func TestWhatEditsDid(t *testing.T) {
	reported := func(id, report string) string {
		return result(id, fmt.Sprintf("%q", fmt.Sprintf(`{"result":%q,"success":true}`, report)))
	}
	const replace = `{"path":"/a","old_text":"1","new_text":"2"}`
	readertest.WantSteps(t, readertest.ReadLines(t, reader,
		use("new", "editor", replace), reported("new", "File created successfully at: /a"),
		use("whole", "editor", replace), reported("whole", "Edited /a\n```diff\n-4: x: 1\n+4: x: 2\n```"),
		use("cut", "editor", replace), reported("cut", "Edited /a\n```diff\n-4: x: 1\n... diff truncated ...\n```"),
		use("insert", "editor", `{"path":"/a","new_text":"y\nz","insert_line":"3"}`),
		use("patch", "apply_patch", `{"input":"*** Begin Patch\n*** Add File: /b\n+b\n*** End Patch"}`),
	), `editor ok "/a" [write +"2" before ""]`, `editor ok "/a" [replace -"1" +"2" @4,4 "-x: 1\n+x: 2"]`, `editor ok "/a" [replace -"1" +"2"]`,
		`editor pending "/a" [replace +"y\nz\n" @3,3 "+y\n+z"]`, `apply_patch pending "/b" [write +"b\n"]`)
}
