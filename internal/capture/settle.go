package capture

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/evidence"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/outcome"
)

// patience is how long a commit waits for the end of its turn.
const patience = 24 * time.Hour

// Settle finishes the notes of queued commits, and records those that ran no hook.
// With nothing to do it reads a few small files and starts no process, so any
// command can call it first. What fails stays queued, and shows in [Recorder.Diagnose].
func (r *Recorder) Settle(ctx context.Context) error {
	if Disabled(r.repo.Env) {
		return r.mend(ctx)
	}
	return errors.Join(r.queueMissed(ctx), r.settleAll(ctx))
}

// SettleInHook is [Recorder.Settle] for a hook that nobody is timing, such as
// pre-push. It stops at the deadline, or after a few seconds if that is longer.
func (r *Recorder) SettleInHook(ctx context.Context) error {
	const leastTime = 5 * time.Second
	err := r.queueMissed(ctx)
	if len(r.queue.Entries()) == 0 && r.history.Branches().Stamp == r.repo.BranchStamp() {
		return err
	}
	return errors.Join(err, finishBy(ctx, time.Now().Add(max(r.settings(ctx).Deadline, leastTime)), r.settleAll))
}

func (r *Recorder) queueMissed(ctx context.Context) error {
	return errors.Join(r.mend(ctx), r.queueUnhooked(ctx), r.queueVisited())
}

func (r *Recorder) settleAll(ctx context.Context) error {
	return errors.Join(r.settle(ctx, r.queue.Entries()), r.catchUp(ctx))
}

// settleBy leaves queued, without an error, what it has no time for.
func (r *Recorder) settleBy(ctx context.Context, deadline time.Time, entries []outcome.Outcome) error {
	return finishBy(ctx, deadline, func(ctx context.Context) error { return r.settle(ctx, entries) })
}

func finishBy(ctx context.Context, deadline time.Time, work func(context.Context) error) error {
	f := within(ctx, deadline, func(ctx context.Context) (finding, error) { return finding{}, work(ctx) })
	if f.Cause == outcome.Failed {
		return errors.New(f.Detail)
	}
	return nil
}

// settle takes the commits of each work tree that has been removed apart from the rest.
func (r *Recorder) settle(ctx context.Context, entries []outcome.Outcome) (err error) {
	if len(entries) == 0 {
		return nil
	}
	trees, byRemovedTree := r.workTrees(), map[string][]outcome.Outcome{}
	for _, entry := range entries {
		tree := entry.WorkTree
		if slices.Contains(trees, tree) {
			tree = ""
		}
		byRemovedTree[tree] = append(byRemovedTree[tree], entry)
	}
	for _, tree := range slices.Sorted(maps.Keys(byRemovedTree)) {
		there, entries := *r, byRemovedTree[tree]
		there.removedTree = tree
		err = errors.Join(err, there.settleTogether(ctx, entries))
		if tree != "" && !slices.ContainsFunc(entries, func(entry outcome.Outcome) bool { return r.queue.Has(entry.Commit) }) {
			_ = os.RemoveAll(there.indexPath()) // it is only a cache
		}
	}
	return err
}

func (r *Recorder) settleTogether(ctx context.Context, entries []outcome.Outcome) error {
	index := r.searchFor(entries)
	due, err := r.due(entries, index.Stamp())
	if len(due) == 0 {
		return err
	}
	commits, err := r.commitsOf(ctx, due)
	if err != nil {
		return err
	}
	b := r.newBatch(ctx, index)
	defer b.close()
	findings := map[string]finding{}
	err = r.eachReadable(ctx, commits, func(_ git.Commit, s subject) error {
		entry := due[s.id]
		if s.workTree, s.hints = entry.WorkTree, entry.Hints; !entry.Made.IsZero() {
			s.madeAt(entry.Made)
		}
		f, err := guarded(func() (finding, error) { return b.examine(ctx, s) })
		if ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			f = failure(err)
		}
		findings[s.id] = f
		return nil
	}, func(commit git.Commit, err error) { findings[commit.ID] = failure(err) })
	storing, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	return errors.Join(b.conclude(storing, commits, due, findings), err)
}

func (r *Recorder) searchFor(entries []outcome.Outcome) *evidence.Index {
	var hints []agent.Hint
	earliest := time.Now()
	for _, entry := range entries {
		for _, hint := range entry.Hints {
			if !slices.Contains(hints, hint) {
				hints = append(hints, hint)
			}
		}
		if !entry.Made.IsZero() && entry.Made.Before(earliest) {
			earliest = entry.Made
		}
	}
	return r.search(earliest, hints).Whole()
}

// due returns the entries that are worth another look, and drops those that have
// waited long enough for logs that no longer change.
func (r *Recorder) due(entries []outcome.Outcome, stamp uint64) (due map[string]outcome.Outcome, err error) {
	due = map[string]outcome.Outcome{}
	for _, entry := range entries {
		if entry.Stamp != stamp {
			due[entry.Commit] = entry
		} else if time.Since(entry.Made) > patience {
			err = errors.Join(err, r.queue.Remove(entry.Commit))
		}
	}
	return due, err
}

// commitsOf returns the entries' commits, oldest first, and drops from the queue
// those that git has since collected.
func (r *Recorder) commitsOf(ctx context.Context, entries map[string]outcome.Outcome) ([]git.Commit, error) {
	gone := map[string]bool{}
	var ids []string
	for id := range entries {
		ids, gone[id] = append(ids, id), true
	}
	commits, err := r.repo.CommitsByID(ctx, ids)
	if err != nil {
		return nil, err
	}
	for _, commit := range commits {
		delete(gone, commit.ID)
	}
	for id := range gone {
		err = errors.Join(err, r.queue.Remove(id))
	}
	slices.SortFunc(commits, func(a, b git.Commit) int { return timeMade(a, entries).Compare(timeMade(b, entries)) })
	return commits, err
}

func timeMade(commit git.Commit, entries map[string]outcome.Outcome) time.Time {
	if made := entries[commit.ID].Made; !made.IsZero() {
		return made
	}
	return endOf(commit.Committer.When)
}

// conclude stores the notes, and only then lets their commits leave the queue.
func (b *batch) conclude(ctx context.Context, commits []git.Commit, entries map[string]outcome.Outcome, findings map[string]finding) error {
	fresh, err := b.withHeirs(ctx, entries, findings)
	if err != nil {
		return err
	}
	if err := b.storeRevised(ctx, fresh); err != nil {
		return err
	}
	var events []outcome.Outcome
	var errs []error
	for _, commit := range commits {
		if f, examined := findings[commit.ID]; examined {
			f.Commit, f.Made = commit.ID, timeMade(commit, entries)
			events = append(events, f.Outcome)
			errs = append(errs, b.requeue(entries[commit.ID], f, time.Since(f.Made)))
		}
	}
	return errors.Join(append(errs, b.history.Add(events...))...)
}

func (b *batch) requeue(entry outcome.Outcome, f finding, age time.Duration) error {
	switch {
	case f.Retry() && age < horizon:
		// One that has failed twice is left to look-ups, and slows no more commits.
		entry.Urgent, entry.Stamp = f.Cause == outcome.Deadline, 0
	case f.Unfinished && age < patience:
		entry.Urgent, entry.Stamp = f.Awaited, f.Stamp
	default:
		return b.queue.Remove(entry.Commit)
	}
	if entry.Made.IsZero() {
		entry.Made = time.Now().Add(-age)
	}
	return b.queue.Put(entry)
}
