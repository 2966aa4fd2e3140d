package capture

import (
	"context"

	"github.com/git-ctx/ctx/internal/rewrite"
	"github.com/git-ctx/ctx/internal/store/outcome"
)

// quiet reports whether all that [Recorder.Commit] would do for the next commit, which
// is no amend, is to enter a finding in the history. The hook's script then does that itself.
func (a *attempt) quiet(ctx context.Context, last move, f finding) bool {
	nothingFound := f.Cause == outcome.NoLogs || f.Cause == outcome.NoSession && !f.Unfinished && len(a.queue.Urgent()) == 0
	plainCommit := last.Action != "" && a.repo.Getenv("GIT_REFLOG_ACTION") == ""
	return nothingFound && plainCommit && a.Started() && !rewrite.New(a.repo).Expects(last.recent) &&
		a.mend(ctx) == nil && a.history.Add() == nil
}
