package capture

import (
	"context"
	"errors"
	"maps"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/store/outcome"
	"github.com/git-ctx/ctx/internal/store/state"
)

// reflogDepth bounds the search for commits that ran no hook.
const reflogDepth = 300

// Started reports whether ctx records in this repository.
func (r *Recorder) Started() bool { return r.history.Watched() }

// Start marks the moment from which a commit is recorded even if it runs no hook.
// Earlier ones are left to [Recorder.Backfill]. Starting twice changes nothing.
func (r *Recorder) Start(ctx context.Context) error {
	if r.Started() {
		return nil
	}
	w := outcome.Watch{Started: time.Now(), Seen: map[string]outcome.Mark{}, Tree: r.mainTree()}
	for _, tree := range r.repo.WorkTrees() {
		if entries, _ := tree.Reflog(ctx, 1); len(entries) > 0 { // without one, the time decides
			w.Seen[tree.GitDir] = outcome.MarkOf(entries[0])
		}
	}
	stamp := r.repo.BranchStamp()
	tips, err := r.tips(ctx)
	return errors.Join(err, r.history.SetBranches(outcome.Branches{Stamp: stamp, Tips: tips}), r.history.SetWatch(w))
}

// Stop undoes [Recorder.Start].
func (r *Recorder) Stop() error { return errors.Join(r.history.Unwatch(), state.DropDraft(r.repo)) }

// queueUnhooked queues the commits that were made here and that no hook has dealt with.
func (r *Recorder) queueUnhooked(ctx context.Context) error {
	w, whole := r.history.Watch()
	if !whole {
		if !r.Started() {
			return nil
		}
		return errors.Join(r.Stop(), r.Start(ctx))
	}
	seen := map[string]outcome.Mark{}
	var candidates []outcome.Outcome
	for _, tree := range r.repo.WorkTrees() {
		entries, err := tree.Reflog(ctx, reflogDepth)
		if err != nil || len(entries) == 0 {
			continue
		}
		seen[tree.GitDir] = outcome.MarkOf(entries[len(entries)-1])
		for _, entry := range w.Unseen(tree.GitDir, entries) {
			if strings.HasPrefix(entry.Action, "commit") && entry.Action != "commit (cherry-pick)" {
				candidates = append(candidates, outcome.Outcome{Commit: entry.Commit, Pending: outcome.Pending{WorkTree: tree.WorkTree, Urgent: true}})
			}
		}
	}
	if maps.Equal(seen, w.Seen) {
		return nil
	}
	known := r.outcomes()
	for _, entry := range candidates {
		// A hook that failed may have failed to queue its commit too.
		event, hooked := known[entry.Commit]
		if (!hooked || event.Retry() || event.Late()) && !r.queue.Has(entry.Commit) {
			entry.Made = event.Made
			if err := r.queue.Put(entry); err != nil {
				return err
			}
		}
	}
	return r.history.EditWatch(func(w *outcome.Watch) { w.Seen = seen })
}

// outcomes returns the last that is known of each commit.
func (r *Recorder) outcomes() map[string]outcome.Outcome {
	events := r.optOuts.Read().Latest()
	maps.Copy(events, r.history.Read().Latest())
	return events
}
