package render

import (
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/system/wording"
)

// A Caption is the words for a step, for a front end with a layout of its own.
// They are not escaped.
type Caption struct {
	Label, Gist, Outcome, Output, Circumstances string
}

// NewCaption returns the words that the terminal has for a step of a show.
func NewCaption(show *query.Show, step query.Step) Caption {
	outcome, _ := outcomeOf(step)
	caption := Caption{Label: kindOf(step), Gist: gist(step), Outcome: outcome, Circumstances: circumstances(show, step)}
	if step.Call != nil {
		caption.Output = wording.Untagged(step.Call.Output)
	}
	return caption
}
