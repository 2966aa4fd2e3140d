package intent

import (
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/intent/prose"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/shell/testcommand"
)

var (
	// Binding words set a rule wherever they stand. Commanding words do only at the start
	// of a clause: "it only checks the name" describes, and "only check the name" orders.
	binding = prose.NewLexicon(`must mustn't should_not shouldn't should_never should_always should_only don't_want at_most at_least
		不要 不能 不许 不得 不可 必须 务必 禁止 只能 保持 一定要 别 ないで ないように 必ず のみ 絶対 そのまま`)
	commanding = prose.NewLexicon(`never always don't dont do_not only avoid without leave keep make_sure ensure no_more we_never we_always`)
	givingUp   = prose.NewLexicon(`reverted reverting revert undo undoing undid abandon abandoned abandoning backed_out backing_out
		didn't_work did_not_work doesn't_work won't_work different_approach another_approach rolled_back
		回退 撤销 放弃 行不通 元に戻 うまくいか 断念`)
)

// Goal returns the task at the length that a newcomer needs: a plan's title with
// why it was made, or a short prompt whole.
func (w Work) Goal(subjects string) string {
	const whole, early, telling = 300, 10, 5 // bytes, sentences, terms
	task, asked := w.Task(subjects), prose.Flowing(w.Request.Asked())
	lead, _, _ := strings.Cut(task, Arrow)
	if plan := w.Request.text(w.Request.Plan(w.Last)); plan != "" && lead == planHeading(plan, false) {
		sentences := prose.Split(plan)
		for _, s := range sentences[:min(len(sentences), early)] {
			if s.Form == prose.Text && s.Section >= 0 && !isOption(s) && !strings.HasSuffix(s.Text, ":") && len(prose.TermsOf(s.Text)) >= telling {
				return lead + Arrow + prose.Plain(s.Text)
			}
		}
	}
	if w.Request.Move() == Direct && len(asked) <= whole && lead == task && isMostlyIn(prose.TermsOf(asked), prose.TermsOf(task), 1) && len(asked) > len(task) {
		return spoken(asked)
	}
	return task
}

// Constraints returns the sentences in which the person sets a rule for the work.
// A plan's or a runner's are not the person's own.
func (r *Request) Constraints() (found []string) {
	const most, longest = 3, 3 * maxReply
	if r.Move() == Planned || len(r.Asked()) > longest {
		return nil
	}
	for _, s := range prose.Split(r.Asked()) {
		text := prose.Plain(s.Text)
		if len(found) < most && s.Form == prose.Text && !prose.IsQuestion(text) &&
			(binding().In(text) && len(prose.TermsOf(binding().Without(text))) > 0 || slices.ContainsFunc(clauses(strings.NewReplacer(" and ", ",", ": ", ",").Replace(text)), commands)) {
			found = append(found, text)
		}
	}
	return found
}

func commands(clause string) bool {
	rest, found := commanding().CutPrefix(trimOpening(clause))
	return found && len(prose.TermsOf(rest)) > 0 && !saysGoOn(clause)
}

// Answered returns an answer or a refusal in room bytes, after the question that it is to.
func (c *Conversation) Answered(answer, room int) string {
	said := prose.Digest(c.Steps[answer].Text, room*2/3)
	question := c.question(answer)
	if question == "" {
		return said
	}
	// "Let's do 3" means nothing without the option.
	if option, _, _ := strings.Cut(chosen(c.Steps[answer-1].Text, picksIn(c.Steps[answer].Text)), ":"); option != "" {
		said = prose.Shorten(option, room/4) + ": " + said
	}
	return prose.Digest(question, room/3) + Arrow + said
}

// IsProcedural reports whether an answer only picks one of the agent's options for how it
// should carry on, which binds nobody else.
func (c *Conversation) IsProcedural(answer int) bool {
	question := c.question(answer)
	_, options, _ := strings.Cut(c.Steps[max(answer-1, 0)].Text, question)
	return question != "" && strings.Contains(options, "- "+c.Steps[answer].Text) &&
		(offering().In(question) || planWords().In(question) || planParts().In(question) || opensWithYes(c.Steps[answer].Text))
}

// GivenUp returns the sentence, if any, in which the agent drops an approach at a step.
// To try a failed call in another way is not that, and nor is an item of a list.
func (c *Conversation) GivenUp(step int) string {
	message := c.Steps[step]
	if message.Kind != provenance.Message && message.Kind != provenance.Closing || !givingUp().In(message.Text) {
		return ""
	}
	for _, before := range slices.Backward(c.Steps[c.At(step).Start:step]) {
		if call := before.Call; call != nil && call.Failed() && call.Action != provenance.ActionCommand {
			return ""
		} else if call != nil && (edits(call) || call.Failed() || testcommand.Checks(call.Target)) {
			break
		}
	}
	for _, s := range prose.Split(message.Text) {
		if text := prose.Plain(s.Text); s.Form == prose.Text && !isOption(s) && !strings.ContainsAny(s.Text[:1], "|*123456789") && givingUp().In(text) && !prose.IsQuestion(text) &&
			len(prose.TermsOf(routine().Without(givingUp().Without(text)))) > 1 {
			return text
		}
	}
	return ""
}
