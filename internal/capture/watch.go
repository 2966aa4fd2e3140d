package capture

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/state"
	"github.com/git-ctx/ctx/internal/system/disk"
)

// reflogDepth bounds the search for commits that ran no hook.
const reflogDepth = 300

// A watch is how far each work tree's reflog has been searched for commits that
// ran no hook. A reflog lists only what was done in this clone, so a commit that
// was fetched is never taken for the user's own.
type watch struct {
	Started time.Time       `json:"started"`
	Seen    map[string]mark `json:"seen"` // by git directory
}

// A mark is an entry of a reflog, in a form that compares equal after a round trip.
type mark struct {
	Commit string `json:"commit"`
	When   int64  `json:"when"`
	Action string `json:"action"`
}

func markOf(entry git.ReflogEntry) mark { return mark{entry.Commit, entry.When.Unix(), entry.Action} }

func (r *Recorder) watchPath() string { return r.repo.StatePath("watch") }

// Started reports whether ctx records in this repository.
func (r *Recorder) Started() bool { return disk.Exists(r.watchPath()) }

// Start marks the moment from which a commit is recorded even if it runs no hook.
// Earlier ones are left to [Recorder.Backfill]. Starting twice changes nothing.
func (r *Recorder) Start(ctx context.Context) error {
	if r.Started() {
		return nil
	}
	w := watch{Started: time.Now(), Seen: map[string]mark{}}
	for _, tree := range r.repo.WorkTrees() {
		if entries, _ := tree.Reflog(ctx, 1); len(entries) > 0 { // without one, the time decides
			w.Seen[tree.GitDir] = markOf(entries[0])
		}
	}
	return state.Save(r.watchPath(), w)
}

// Stop undoes [Recorder.Start].
func (r *Recorder) Stop() error { return disk.Remove(r.watchPath()) }

// queueUnhooked queues the commits that were made here and that no hook has dealt with.
func (r *Recorder) queueUnhooked(ctx context.Context) error {
	var w watch
	if !state.Load(r.watchPath(), &w) {
		if !r.Started() {
			return nil
		}
		return errors.Join(r.Stop(), r.Start(ctx))
	}
	seen := map[string]mark{}
	var candidates []state.Entry
	for _, tree := range r.repo.WorkTrees() {
		entries, err := tree.Reflog(ctx, reflogDepth)
		if err != nil || len(entries) == 0 {
			continue
		}
		seen[tree.GitDir] = markOf(entries[len(entries)-1])
		for _, entry := range w.unseen(tree.GitDir, entries) {
			if strings.HasPrefix(entry.Action, "commit") && entry.Action != "commit (cherry-pick)" {
				candidates = append(candidates, state.Entry{Commit: entry.Commit, WorkTree: tree.WorkTree, Urgent: true})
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
		if f := (finding{Cause: Cause(event.Cause)}); (!hooked || f.retry() || f.late()) && !r.queue.Has(entry.Commit) {
			entry.Made = event.Made
			if err := r.queue.Put(entry); err != nil {
				return err
			}
		}
	}
	return state.Save(r.watchPath(), watch{w.Started, seen})
}

// outcomes returns the last that is known of each commit.
func (r *Recorder) outcomes() map[string]state.Event {
	events := r.optOuts.All()
	maps.Copy(events, r.history.Latest())
	return events
}

func (w watch) unseen(gitDir string, entries []git.ReflogEntry) []git.ReflogEntry {
	last := w.Seen[gitDir]
	for i, entry := range slices.Backward(entries) {
		if markOf(entry) == last {
			return entries[i+1:]
		}
	}
	since := max(last.When, w.Started.Unix())
	return slices.DeleteFunc(entries, func(entry git.ReflogEntry) bool { return entry.When.Unix() < since })
}
