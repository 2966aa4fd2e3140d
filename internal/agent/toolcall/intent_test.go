package toolcall_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/agent/toolcall"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

type use struct {
	tool, input, output, detail string
	failed                      bool
}

// said returns the steps, other than calls, that some uses of tools give.
func said(uses ...use) (steps []provenance.Step) {
	b := source.NewBuilder(source.Log{})
	for i, u := range uses {
		b.StartRecord(int64(i))
		input, output := lazyjson.Parse([]byte(u.input)), func() string { return u.output }
		id := toolcall.Parse(u.tool, input, "/w").Start(b, "")
		toolcall.Finish(b, id, source.Result{Failed: u.failed, Output: output, Detail: lazyjson.Parse([]byte(u.detail))})
	}
	for _, step := range b.Session().Steps {
		if step.Call == nil {
			steps = append(steps, provenance.Step{Kind: step.Kind, Text: step.Text, List: step.List})
		}
	}
	return steps
}

func want(t *testing.T, got []provenance.Step, steps ...provenance.Step) {
	t.Helper()
	if diff := cmp.Diff(steps, got); diff != "" {
		t.Errorf("steps (-want +got):\n%s", diff)
	}
}

func text(kind provenance.StepKind, words string) provenance.Step {
	return provenance.Step{Kind: kind, Text: words}
}

func tasks(items ...provenance.Item) provenance.Step {
	return provenance.Step{Kind: provenance.Tasks, List: &items}
}

func TestEachQuestionIsFollowedByItsAnswer(t *testing.T) {
	const asked = `{"questions":[
		{"header":"Rule","question":"Which rule?","options":[{"label":"Flat","description":"one\nprice"},{"label":"Percent"}]},
		{"id":"when","header":"When","question":"从何时?"}]}`
	for name, u := range map[string]use{
		"by question": {tool: "AskUserQuestion", detail: `{"answers":{"从何时?":"May","Which rule?":"Flat"},"annotations":{"从何时?":{"notes":"not \"June\""}}}`},
		"by id":       {tool: "request_user_input", output: `{"answers":{"0":{"answers":["Flat"]},"when":{"answers":["May","user_note: not \"June\""]}}}`},
		"in order":    {tool: "question", detail: `{"answers":[["Flat"],["May","not \"June\""]]}`},
		"in pairs":    {tool: "ask_user_question", detail: `{"answers":[{"question":"从何时?","answer":"May\nnot \"June\""},{"question":"Which rule?","answer":"Flat"}]}`},
		"quoted":      {tool: "AskUserQuestion", output: `User has answered: "Which rule?"="Flat", "从何时?"="May" user notes: not "June". You can now continue.`},
		"by header":   {tool: "ask_user_question", output: "Answers:\n\n**Rule**: Flat\n**When**: May\nnot \"June\""},
	} {
		t.Run(name, func(t *testing.T) {
			u.input = asked
			want(t, said(u),
				text(provenance.Question, "Which rule?\n- Flat: one price\n- Percent"), text(provenance.Answer, "Flat"),
				text(provenance.Question, "从何时?"), text(provenance.Answer, "May\nnot \"June\""))
		})
	}
	want(t, said(use{tool: "ask_user", input: `{"question":"Why?","choices":["a"]}`, output: "User responded: tax"}),
		text(provenance.Question, "Why?\n- a"), text(provenance.Answer, "tax"))
	want(t, said(use{tool: "ask_user", input: `{"questions":[{"question":"Why?"}]}`, output: "User dismissed the dialog."}),
		text(provenance.Question, "Why?"))
}

func TestARefusalIsOnlyThePersonsWords(t *testing.T) {
	const rejected = "The user doesn't want to proceed with this tool use. The tool use was rejected. "
	for output, words := range map[string]string{
		rejected + "To tell you how to proceed, the user said:\nuse\ncents\n\nNote: The user's next message may help.": "use\ncents",
		"The user rejected permission to use this specific tool call with the following feedback: 不要":                  "不要",
		"The user rejected this tool call. User feedback: later":                                                       "later",
		rejected + "STOP what you are doing.":                                                                          "",
		rejected + "To tell you how to proceed, the user said:\nThe user wants to clarify these questions.":            "",
		"Permission denied by a hook, with feedback: no":                                                               "",
		"1 test failed\nthe user said: rejected":                                                                       "",
	} {
		if got := said(use{tool: "Bash", input: `{"command":"make"}`, output: output, failed: true}); words == "" {
			want(t, got)
		} else {
			want(t, got, text(provenance.Refusal, words))
		}
	}
}

func TestPlans(t *testing.T) {
	want(t, said(use{tool: "ExitPlanMode", input: `{"plan":"# A\n"}`, detail: `{"plan":"# A"}`}), text(provenance.Plan, "# A"))
	want(t, said(use{tool: "ExitPlanMode", input: `{}`, detail: `{"plan":"# A"}`}), text(provenance.Plan, "# A"))
	want(t, said(use{tool: "ExitPlanMode", input: `{"plan":"# A"}`, detail: `{"plan":"# B"}`}), text(provenance.Plan, "# A"), text(provenance.Plan, "# B"))
	want(t, said(
		use{tool: "write_file", input: `{"file_path":"/tmp/plans/tax.md","content":"# Use floats"}`},
		use{tool: "replace", input: `{"file_path":"/tmp/plans/tax.md","old_string":"floats","new_string":"cents"}`},
		use{tool: "write_file", input: `{"file_path":"README.md","content":"# Shop"}`},
		use{tool: "exit_plan_mode", input: `{}`, output: "Plan rejected. User feedback: round down\n\nThe plan is stored at: tax.md"},
	), text(provenance.Plan, "# Use cents"), text(provenance.Refusal, "round down"))
}

func TestTaskLists(t *testing.T) {
	type item = provenance.Item
	whole := tasks(item{Text: "a", Done: true}, item{Text: "b"})
	want(t, said(
		use{tool: "todowrite", input: `{"todos":[{"id":"1","content":"a","status":"completed"},{"id":"2","content":"b"}]}`},
		use{tool: "write_todos", input: `{"todos":[{"description":"a","status":"completed"},{"description":"b"}]}`},
		use{tool: "update_todo", input: `{"todos":"# List\n- [x] a\n- [ ] b"}`},
		use{tool: "TodoWrite", input: `{"todos":[{"content":"refused"}]}`, failed: true},
		use{tool: "TodoWrite", input: `{"merge":true,"todos":[{"id":"x","status":"cancelled"}]}`},
		use{tool: "TaskCreate", input: `{"subject":"c","description":"long"}`, output: "Task #7 created successfully: c"},
		use{tool: "TaskUpdate", input: `{"taskId":"7","addBlockedBy":["1"]}`},
		use{tool: "TaskUpdate", input: `{"taskId":"7","status":"completed","description":"longer"}`},
	), whole, whole, whole, tasks(item{Key: "x", Dropped: true}), tasks(item{Key: "7", Text: "c"}), tasks(item{Key: "7", Done: true}))
}
