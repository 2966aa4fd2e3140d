package intent

import (
	"cmp"
	"slices"

	"github.com/git-ctx/ctx/internal/intent/prose"
)

// A Change is what is left of one call's work.
type Change struct {
	Added, Removed int
	Paths          []string
	Lines          []string // the text of those added, where known
}

// Work is what came of one request, and of those that only went on with it.
type Work struct {
	Request *Request
	Change
	Last int // the last step that changed something

	steps []int // all that did
}

// Size weighs the work. To remove a line takes less than to write one.
func (w Work) Size() int { return 4*w.Added + w.Removed }

func (w *Work) add(change Change, step int) {
	w.Added, w.Removed, w.Last = w.Added+change.Added, w.Removed+change.Removed, max(w.Last, step)
	w.steps = append(w.steps, step)
	w.Paths, w.Lines = append(w.Paths, change.Paths...), append(w.Lines, change.Lines...)
}

// Work divides the changes, which are by call, among the requests behind them.
func (c *Conversation) Work(changes map[string]Change) []Work {
	var all []Work
	index := map[*Request]int{}
	for i, step := range c.Steps {
		change, changed := changes[step.ID]
		if !changed || step.Call == nil {
			continue
		}
		r := c.Behind(i)
		if _, seen := index[r]; !seen {
			index[r], all = len(all), append(all, Work{Request: r})
		}
		all[index[r]].add(change, i)
	}
	slices.SortFunc(all, func(a, b Work) int { return cmp.Compare(a.Request.Start, b.Request.Start) })
	return all
}

// Main returns the work that the rest is a part of, or the largest. A follow-up counts for
// the request that it follows, a request that the subjects echo counts for more, and a chore
// only if there is nothing else.
func Main(all []Work, subjects string) (main Work) {
	if len(all) == 1 {
		return all[0]
	}
	totals := slices.Clone(all)
	for i, w := range slices.Backward(totals) {
		if w.Request.Move() != FollowUp {
			continue
		}
		if first := slices.IndexFunc(totals, func(e Work) bool { return e.Request == w.Request.Follows() }); first >= 0 {
			totals[first].Added, totals[first].Removed = totals[first].Added+totals[i].Added, totals[first].Removed+totals[i].Removed
		}
	}
	const mostEchoes = 3
	largest := slices.MaxFunc(append(totals, Work{}), func(a, b Work) int { return a.Size() - b.Size() })
	subject, most := prose.TermsOf(making().Without(subjects)), -1.0
	for _, w := range totals {
		rank := float64(1 + w.Size())
		if w.Request.Move() == Chore {
			rank = 0
		} else if (1+mostEchoes)*w.Size() >= largest.Size() { // else no echo could bring it to the front
			n := namer{Work: w, subjects: subjects, topic: subject, change: subject}
			rank *= 1 + min(n.aptness(n.name(w.Request, 0)), mostEchoes)
		}
		if rank >= most {
			main, most = w, rank
		}
	}
	return main
}

// Opening stands for the work of a session that claims no lines: its first request
// that says what is wanted.
func (c *Conversation) Opening() Work {
	if len(c.Requests) == 0 {
		return Work{}
	}
	first := slices.IndexFunc(c.Requests, func(r *Request) bool { return r.Prompt >= 0 && r.Move() < Nudge })
	r := c.Requests[max(first, 0)]
	return Work{Request: r, Last: r.End - 1}
}
