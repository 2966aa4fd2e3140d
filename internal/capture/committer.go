package capture

import (
	"context"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/evidence"
)

// A committer is the session that ran git commit, if one did.
type committer struct {
	evidence.CommitCall      // only the name is set if no call was found
	behind              bool // an agent's shell made the commit, and no log shows it yet
	unsure              bool // the logs will tell more
}

func (b *batch) whoCommitted(ctx context.Context, s subject) (committer, error) {
	calls, err := b.index.CommitCalls(ctx, s.id, s.parent, s.from, s.until)
	hinted := func(call evidence.CommitCall) bool {
		return slices.ContainsFunc(s.hints, func(hint agent.Hint) bool {
			session, named := b.index.Hinted(hint)
			return hint.Agent == call.Agent && (!named || session == call.SessionName)
		})
	}
	// Where git's time is all there is, a person may have committed in the same second.
	ranThen := func(call evidence.CommitCall) bool {
		throughout := !call.Start.After(s.from) && !call.End.Before(s.until)
		return throughout || s.origin == nil || call.Spells(s.origin.Subject())
	}
	// A call that is running may be waiting for consent while a person commits.
	for _, evident := range []func(evidence.CommitCall) bool{
		func(call evidence.CommitCall) bool { return call.Named },
		hinted,
		func(call evidence.CommitCall) bool {
			return !call.End.IsZero() && call.Start.After(endOf(s.parent)) && ranThen(call)
		},
	} {
		if i := slices.IndexFunc(calls, evident); i >= 0 {
			// In a log that is behind, the call that made the parent still seems to run.
			running := calls[i].End.IsZero()
			return committer{calls[i], running && !calls[i].Start.After(endOf(s.parent)), running}, err
		}
	}
	maker := committer{behind: len(s.hints) > 0}
	maker.unsure = maker.behind || slices.ContainsFunc(calls, func(call evidence.CommitCall) bool { return call.End.IsZero() })
	for _, hint := range s.hints {
		if session, named := b.index.Hinted(hint); named {
			maker.SessionName = session
		}
	}
	return maker, err
}

// narrow takes the end of the call that made a commit as its time, where git's
// own is no finer than the second.
func (c committer) narrow(s *subject) {
	if before := c.End.Add(-time.Millisecond); c.Named && before.After(c.Start) && before.After(s.from) && before.Before(s.until) {
		s.until = before
	}
}
