package facts

import (
	"cmp"
	"time"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/provenance/cost"
)

// Noted gathers the parts of a session that notes hold. The zero value is empty.
type Noted struct {
	Headless bool
	calls    []Call
	usage    []provenance.Session
	times    map[string]time.Time // for responses that have none, by id
}

// Add adds one note's part. A response without a time gets that of the part's
// last step, or else its commit's.
func (n *Noted) Add(part provenance.Session, committed time.Time) {
	when := committed
	for _, step := range part.Steps {
		when = cmp.Or(step.Time, when)
	}
	if n.times == nil {
		n.times = map[string]time.Time{}
	}
	for _, u := range part.Usage {
		if known, seen := n.times[u.ID]; u.Time.IsZero() && (!seen || when.Before(known)) {
			n.times[u.ID] = when
		}
	}
	n.calls, n.usage = append(n.calls, NotedCalls(part)...), append(n.usage, provenance.Session{Usage: part.Usage})
	n.Headless = n.Headless || part.Headless
}

// Len returns the number of parts.
func (n *Noted) Len() int { return len(n.usage) }

// Rows returns the session's rows, each once.
func (n *Noted) Rows(prices *cost.Prices) Rows {
	usage := provenance.Merge(n.usage...).Usage
	for i, u := range usage {
		usage[i].Time = cmp.Or(u.Time, n.times[u.ID])
	}
	return Rows{}.Merge(Rows{Turns(plausible(usage), prices), n.calls})
}

// NotedCalls returns the calls in one note's part of a session.
func NotedCalls(part provenance.Session) []Call {
	r := Reader{WorkTree: func(dir string) string { return dir }}
	r.addCalls(part, &watcher{calls: &r.Calls})
	for i := range r.Calls {
		r.Calls[i].ReportedDone = false // the repair may have been left out
	}
	return r.Calls
}
