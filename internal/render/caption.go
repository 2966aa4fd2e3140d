package render

import "github.com/git-ctx/ctx/internal/query"

// A Caption is the words for a step, for a front end with a layout of its own.
// They are not escaped.
type Caption struct {
	Label, Gist, Outcome, Circumstances string
}

// NewCaption returns the words that the terminal has for a step of a show.
func NewCaption(show *query.Show, step query.Step) Caption {
	outcome, _ := outcomeOf(step)
	return Caption{kindOf(step), gist(step), outcome, circumstances(show, step)}
}
