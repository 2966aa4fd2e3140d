package capture

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/evidence"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/outcome"
)

const (
	// Some agents write their log a moment after they start a command.
	flushWait = 120 * time.Millisecond
	flushPoll = 10 * time.Millisecond
	// grace is the time after the deadline in which an attempt saves its progress.
	grace = 150 * time.Millisecond
)

// An attempt examines a commit while git waits.
type attempt struct {
	*Recorder
	subject
	base  string // the parent, by id or as a revision; empty for a root commit
	index *evidence.Index
}

func (r *Recorder) newAttempt() *attempt {
	a := &attempt{Recorder: r, subject: subject{live: true, workTree: r.repo.WorkTree, hints: agent.Active(r.user)}}
	a.madeAt(time.Now())
	return a
}

func (a *attempt) findLogs() { a.index = a.search(a.until, a.hints) }

// alone reports whether no agent is in sight.
func (a *attempt) alone() bool { return a.index.Empty() && len(a.hints) == 0 }

// run returns within the deadline, with as few processes as will do.
func (a *attempt) run(ctx context.Context) finding {
	if a.alone() {
		a.index.Save()
		return missed(outcome.NoLogs)
	}
	if a.idle(ctx) {
		a.index.Save()
		return missed(outcome.NoSession)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	changes := start(func() ([]git.Change, error) {
		if a.id == "" {
			return a.repo.StagedChanges(ctx, a.base)
		}
		return a.repo.CommitChanges(ctx, a.id)
	})
	// A copy, because work that overruns goes on in the background.
	worker := *a
	// The logs are read while git makes the diff and lists the settings.
	caughtUp := start(func() (time.Time, error) {
		parent, err := worker.parentTime(ctx)
		if err != nil {
			return parent, err
		}
		return parent, worker.index.CatchUp(ctx, parent, worker.from)
	})
	return within(ctx, a.from.Add(a.settings(ctx).Deadline), func(ctx context.Context) (finding, error) {
		defer context.AfterFunc(ctx, cancel)()
		var err error
		if worker.parent, err = caughtUp(); err != nil {
			return finding{}, cmp.Or(ctx.Err(), err)
		}
		if worker.changes, err = changes(); err != nil {
			return finding{}, cmp.Or(ctx.Err(), err)
		}
		return worker.examine(ctx)
	})
}

// idle reports whether no agent has done anything since the parent commit, nor
// ever to the paths of this one. An old log is not enough to rule a session out,
// since its work may have been staged in parts, stashed or reset.
func (a *attempt) idle(ctx context.Context) bool {
	if len(a.hints) > 0 || a.parent.IsZero() {
		return false
	}
	index := a.index
	if index.ActiveSince(a.parent) || index.Lags(a.until) {
		return false
	}
	trees := a.workTrees()
	if !slices.ContainsFunc(trees, index.MayTouchTree) {
		return true
	}
	paths, err := a.repo.ChangedPaths(ctx, a.base, a.id)
	return err == nil && !slices.ContainsFunc(trees, func(tree string) bool { return index.MayTouch(tree, paths) })
}

// examine looks again if lines are unexplained, and a log that was behind catches up.
func (a *attempt) examine(ctx context.Context) (finding, error) {
	for patience := time.Now().Add(flushWait); ; {
		b := a.newBatch(ctx, a.index)
		f, err := b.examine(ctx, a.subject)
		b.close()
		if err != nil || !f.Late() || f.Awaited || !a.awaitLogs(ctx, f.Stamp, patience) {
			return f, err
		}
	}
}

func (a *attempt) awaitLogs(ctx context.Context, stamp uint64, until time.Time) (changed bool) {
	if deadline, _ := ctx.Deadline(); deadline.Before(until.Add(flushWait)) {
		return false
	}
	for time.Now().Before(until) {
		time.Sleep(flushPoll)
		if a.findLogs(); a.index.Stamp() != stamp {
			return true
		}
	}
	return false
}

// within gives up on work at a deadline, even if the work does not notice.
func within(ctx context.Context, deadline time.Time, work func(context.Context) (finding, error)) finding {
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	done := make(chan finding, 1)
	go func() {
		f, err := guarded(func() (finding, error) { return work(ctx) })
		if err != nil {
			f = failure(err)
		}
		done <- f
	}()
	select {
	case f := <-done:
		return f
	case <-time.After(time.Until(deadline) + grace):
		return missed(outcome.Deadline)
	}
}

// parentTime asks git, unless the reflog has told already.
func (a *attempt) parentTime(ctx context.Context) (time.Time, error) {
	if !a.parent.IsZero() || a.base == "" {
		return a.parent, nil
	}
	commits, err := a.repo.Commits(ctx, "--max-count=1", "--ignore-missing", a.base, "--")
	if len(commits) == 0 {
		return time.Time{}, err
	}
	return commits[0].Committer.When, err
}
