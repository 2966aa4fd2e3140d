package intent

import (
	"github.com/git-ctx/ctx/internal/intent/prose"
)

var (
	binding = prose.NewLexicon(`never always must mustn't don't dont do_not should_not shouldn't only avoid without leave keep
		make_sure ensure instead_of rather_than at_most at_least no_more
		不要 不能 不许 不得 不可 必须 务必 禁止 只能 保持 一定要 别 ないで ないように 必ず 禁止 のみ 絶対 そのまま`)
	givingUp = prose.NewLexicon(`reverted reverting revert undo undoing undid abandon abandoned abandoning backed_out backing_out
		didn't_work did_not_work doesn't_work won't_work different_approach another_approach rolled_back
		回退 撤销 放弃 行不通 元に戻 うまくいか 断念`)
)

// Constraints returns the sentences in which the person sets a rule for the work.
// A plan's or a runner's are not the person's own.
func (r *Request) Constraints() (found []string) {
	const most, longest = 3, 3 * maxReply
	if r.Move() == Planned || len(r.Asked()) > longest {
		return nil
	}
	for _, s := range prose.Split(r.Asked()) {
		if len(found) < most && s.Form == prose.Text && binding().In(s.Text) && !prose.IsQuestion(s.Text) && len(prose.TermsOf(binding().Without(s.Text))) > 0 {
			found = append(found, prose.Plain(s.Text))
		}
	}
	return found
}

// GivenUp returns the sentence, if any, in which an agent's message drops an approach.
func GivenUp(message string) string {
	for _, s := range prose.Split(message) {
		if s.Form == prose.Text && givingUp().In(s.Text) && len(prose.TermsOf(givingUp().Without(s.Text))) > 1 && !prose.IsQuestion(s.Text) {
			return prose.Plain(s.Text)
		}
	}
	return ""
}
