package claudecode_test

import (
	"fmt"
	"testing"

	"github.com/git-ctx/ctx/internal/agent/readertest"
)

const reply = `{"type":"assistant","message":{"content":"Done"}}`

func TestAResultMayPrecedeItsCall(t *testing.T) {
	const input = `{"file_path":"a","content":"x"}`
	readertest.WantSteps(t, readertest.ReadLines(t, reader,
		result("2", `"content":"ok"`, `{"type":"create"}`), result("1", `"is_error":true,"content":"Not read yet"`, `"Error"`),
		// A segment would end after so long a record.
		fmt.Sprintf(`{"type":"mode","padding":"%0*d"}`, 100_000, 0),
		use("1", "Write", input), use("2", "Write", input),
	), `Write failed "/w/a" [write +"x"] -> "Not read yet"`, `Write ok "/w/a" [write +"x" before ""]`)
}

func TestAnEditMayBeDeclinedSeveralPromptsLater(t *testing.T) {
	wait := user(``, `"Wait"`)
	session := readertest.ReadLines(t, reader,
		use("1", "Write", `{"file_path":"a","content":"x"}`), wait, reply, wait, reply, wait, reply, result("1", `"is_error":true,"content":"No"`, `"Error"`))
	if outcome := session.Steps[0].Call.Outcome; outcome != "failed" {
		t.Errorf("the edit is %s", outcome)
	}
}

func TestWhatThePersonSaysOfAPlan(t *testing.T) {
	readertest.WantSteps(t, readertest.ReadLines(t, reader,
		use("1", "ExitPlanMode", `{"plan":"# A"}`),
		user(`"holdsPersonsWords":true,`, `[{"type":"tool_result","tool_use_id":"1","is_error":true,"content":"no floats"}]`),
		use("2", "ExitPlanMode", `{"plan":"# B"}`),
		user(``, `[{"type":"tool_result","tool_use_id":"2","content":""},{"type":"text","text":"and test it"}]`),
		user(`"uuid":"u","origin":{"kind":"auto-continuation"},"planContent":"# C",`, `"Implement the following plan:\n\n# C\n\n`+
			`If you need specific details from before exiting plan mode, read a.jsonl\n\nIf this plan can be broken down, do.\n\nUser feedback on this plan: be quick"`),
	),
		`ExitPlanMode failed "" -> "no floats"`, `plan "# A"`, `refusal "no floats"`,
		`ExitPlanMode ok ""`, `plan "# B"`, `answer "and test it"`,
		`prompt "Implement the following plan:\n\n# C"`, `answer "be quick"`)
}

func TestACommandIsAPromptIfTheModelAnswersIt(t *testing.T) {
	command := func(name string) string {
		return user(``, `"<command-name>/`+name+`</command-name><command-message>a</command-message><command-args>guide.md</command-args>"`)
	}
	readertest.WantSteps(t, readertest.ReadLines(t, reader,
		command("model"), user(``, `"<local-command-stdout>Set</local-command-stdout>"`), reply,
		command("clear"), `{"type":"system","subtype":"local_command"}`, reply,
		command("proofread"), user(`"isMeta":true,`, `"How to proofread"`), reply,
	), `message "Done"`, `message "Done"`, `prompt "/proofread guide.md"`, `message "Done"`)
}

func TestTheQueueHoldsMoreThanPrompts(t *testing.T) {
	var records []string
	for _, text := range []string{`{"description":"Build"}`, "/model opus", "/w/a.go is wrong"} {
		records = append(records, fmt.Sprintf(`{"type":"queue-operation","operation":"enqueue","content":%q}`, text), `{"type":"queue-operation","operation":"remove"}`)
	}
	readertest.WantSteps(t, readertest.ReadLines(t, reader, records...), `prompt "/w/a.go is wrong"`)
}

func TestATeammateIsBriefedOnlyByItsLead(t *testing.T) {
	message := func(from, text string) string {
		return user(`"isSidechain":true,"agentId":"a1",`, fmt.Sprintf("%q", `<teammate-message teammate_id="`+from+`">`+text+`</teammate-message>`))
	}
	readertest.WantSteps(t, readertest.ReadLines(t, reader,
		message("team-lead", "Write tax.py"), message("peer", "I am done"), message("team-lead", `{"type":"shutdown_request","from":"team-lead"}`),
	), `a1: brief "Write tax.py"`)
}
