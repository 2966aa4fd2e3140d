package toolcall

import (
	"cmp"
	"path"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// A purpose is what a tool that serves the conversation, not the code, is for.
type purpose int

const (
	works purpose = iota
	proposes
	asks
	lists
	addsTask
	changesTask
)

func purposeOf(tool string) purpose {
	switch plainName(tool) {
	case "exitplanmode", "createplan", "planexit", "exitspecmode":
		return proposes
	case "askuserquestion", "askuser", "askquestion", "question", "requestuserinput", "askquestions", "vscodeaskquestions":
		return asks
	case "todowrite", "writetodos", "updatetodo", "updateplan", "managetodolist":
		return lists
	case "taskcreate":
		return addsTask
	case "taskupdate":
		return changesTask
	}
	return works
}

// Converses reports whether a tool's input holds a plan, questions or tasks.
func Converses(tool string) bool { return purposeOf(tool) != works }

// Start adds the call, as [source.Builder.Call] does, with the plan, questions or
// tasks in its input. It returns the id of the call's step.
func (u Use) Start(b *source.Builder, id string) string {
	step := b.Call(id, u.Description, u.Call)
	call, id := step.Call, step.ID
	if call == nil || call.Outcome != provenance.Pending || b.Log.Brief || !Converses(call.Tool) {
		return id
	}
	b.KeepInput(id, u.Input)
	switch purposeOf(call.Tool) {
	case proposes:
		b.Attach(id, "plan", provenance.Step{Kind: provenance.Plan, Text: proposed(b, u.Input)})
	case asks:
		for i, q := range questions(u.Input) {
			b.Attach(id, questionPart(i), provenance.Step{Kind: provenance.Question, Text: q.String()})
		}
	case lists:
		if items, found := taskList(u.Input); found {
			attachTasks(b, id, items...)
		}
	case changesTask:
		if item := task(u.Input); item.Key != "" && (item.Text != "" || u.Input.Get("status").Exists()) {
			attachTasks(b, id, item)
		}
	}
	return id
}

// Finish is [source.Builder.Finish], and adds what the result says for the conversation:
// the person's answers, or their words in declining the call. The result must have an Output.
func Finish(b *source.Builder, id string, result source.Result) *provenance.Call {
	call := b.Finish(id, result)
	if call != nil {
		if heedServersError(call, result.Output); !b.Log.Brief {
			addReply(b, id, call, result.Output, result.Detail)
		}
	}
	return call
}

func addReply(b *source.Builder, id string, call *provenance.Call, output func() string, detail lazyjson.Value) {
	if call.Outcome == provenance.Failed {
		b.Detach(id, "tasks")
		if call.ExitCode == 0 {
			Refused(b, id, refusal(output()))
		}
		return
	}
	switch purposeOf(call.Tool) {
	case proposes:
		// Some agents log a plan that was sent back as a success.
		Refused(b, id, refusal(output()))
		if approved := strings.TrimSpace(detail.Get("plan").String()); approved != "" {
			part := "plan"
			if asked := b.Input(id).Get("plan"); asked.IsString() && strings.TrimSpace(asked.String()) != approved {
				part = "plan.edited"
			}
			b.Attach(id, part, provenance.Step{Kind: provenance.Plan, Text: approved})
		}
	case asks:
		for i, answer := range answers(questions(b.Input(id)), output(), detail) {
			b.Attach(id, questionPart(i)+".answer", provenance.Step{Kind: provenance.Answer, Text: answer})
		}
	case addsTask:
		item := task(b.Input(id))
		if item.Key = cmp.Or(key(detail.Get("task", "id")), numberAfterHash(output())); item.Key != "" {
			attachTasks(b, id, item)
		}
	}
}

// Refused adds the person's own words in declining a call.
func Refused(b *source.Builder, id, words string) {
	// Claude Code puts this in the person's mouth when they would rather talk.
	if !strings.HasPrefix(strings.TrimSpace(words), "The user wants to clarify these questions") {
		b.Attach(id, "refusal", provenance.Step{Kind: provenance.Refusal, Text: words})
	}
}

// refusal returns the person's words in a result that says they declined the call.
func refusal(output string) string {
	const maxPreface = 400
	preface, _, _ := strings.Cut(output[:min(len(output), maxPreface)], "\n")
	for _, label := range [...]string{"user said:", "feedback:", "reason for the rejection:"} {
		before, _, found := strings.Cut(preface, label)
		said := strings.ToLower(before + label)
		if !found || !strings.Contains(said, "user") || !strings.Contains(said, "rejected") && !strings.Contains(said, "denied") {
			continue
		}
		words := output[len(before)+len(label):]
		words, _, _ = strings.Cut(words, "\n\nNote: The user's next message")
		words, _, _ = strings.Cut(words, "\n\nThe plan is stored at:")
		return source.WithoutReminders(strings.TrimSpace(words))
	}
	return ""
}

// proposed returns the plan in a call's input, or else in the file that the agent just wrote it to.
func proposed(b *source.Builder, input lazyjson.Value) (plan string) {
	if plan = input.Get("plan").String(); plan != "" {
		return plan
	}
	file := ""
	for edit := range b.RecentEdits() {
		switch {
		case edit.Op == provenance.OpWrite && isPlanFile(edit.Path):
			file, plan = edit.Path, edit.New
		case edit.Op == provenance.OpReplace && edit.Path == file && edit.Old != "":
			plan = strings.Replace(plan, edit.Old, edit.New, 1)
		}
	}
	return cmp.Or(plan, input.Get("summary").String())
}

func isPlanFile(file string) bool {
	return path.Base(file) == "plan.md" || path.Ext(file) == ".md" && path.Base(path.Dir(file)) == "plans"
}
