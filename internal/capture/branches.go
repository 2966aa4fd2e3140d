package capture

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/rewrite/recovery"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/store/outcome"
)

// Tools such as jj, GitButler and Graphite write commits themselves, and then move a
// branch or HEAD. No hook runs, so their commits are found by comparing the tips.

// maxAdopted is more than a stack holds. Of an import or a filtered history, the
// older commits are left to ctx backfill, so that no push waits for them.
const maxAdopted = 300

// catchUp deals with the commits that have appeared on the branches since it last ran.
func (r *Recorder) catchUp(ctx context.Context) error {
	w, whole := r.history.Watch()
	if !whole {
		return nil
	}
	last, stamp := r.history.Branches(), r.repo.BranchStamp()
	if last.Stamp == stamp {
		return nil
	}
	tips, err := r.tips(ctx)
	if err != nil {
		return err
	}
	since := time.Unix(max(w.Started.Unix(), time.Now().Add(-horizon).Unix()), 0)
	commits, err := r.repo.CommitsBetween(ctx, last.Tips, tips, sinceOption(since), "--max-count="+strconv.Itoa(maxAdopted))
	if err != nil {
		return err
	}
	known := r.outcomes()
	commits = slices.DeleteFunc(commits, func(c git.Commit) bool { return known[c.ID].Commit != "" || r.queue.Has(c.ID) })
	queued, err := r.adopt(ctx, commits)
	if err != nil {
		return err
	}
	return errors.Join(r.history.SetBranches(outcome.Branches{Stamp: stamp, Tips: tips}), r.settle(ctx, queued))
}

func sinceOption(t time.Time) string { return "--since=" + t.UTC().Format(time.RFC3339) }

// tips leaves out a HEAD that is being rebased, whose commits get their notes at the end.
func (r *Recorder) tips(ctx context.Context) ([]string, error) {
	out, err := r.repo.Run(ctx, "for-each-ref", "--format=%(objectname)", "refs/heads/")
	tips := strings.Fields(string(out))
	for _, tree := range r.repo.WorkTrees() {
		if head, _ := tree.Head(ctx); head != "" && !tree.Has("rebase-merge") && !tree.Has("rebase-apply") { // its folder may be gone
			tips = append(tips, head)
		}
	}
	slices.Sort(tips)
	return slices.Compact(tips), err
}

// adopt stores the notes that this clone's commits are due from those that they
// replace, and queues the ones that may hold new work.
func (r *Recorder) adopt(ctx context.Context, commits []git.Commit) (queued []outcome.Outcome, err error) {
	if len(commits) == 0 {
		return nil, nil
	}
	moves, err := r.readMoves(ctx)
	if err != nil {
		return nil, err
	}
	if commits, err = r.madeHere(ctx, commits, moves); err != nil || len(commits) == 0 {
		return nil, err
	}
	stored, err := r.store.Read(ctx, git.IDs(commits)...)
	if err != nil {
		return nil, err
	}
	commits = slices.DeleteFunc(commits, func(c git.Commit) bool { return stored[c.ID].Len() > 0 })
	found, err := recovery.New(r.repo).FindQuickly(ctx, commits)
	if err != nil {
		return nil, err
	}
	recovered := map[string]*notes.Note{}
	for id, f := range found {
		recovered[id] = f.Note
	}
	if err := r.store.Add(ctx, recovered); err != nil {
		return nil, err
	}
	offRecord, err := r.authoredOffRecord(ctx)
	if err != nil {
		return nil, err
	}
	entry := outcome.Outcome{Pending: outcome.Pending{Urgent: true}}
	if trees := r.workTrees(); len(trees) == 1 {
		entry.WorkTree = trees[0]
	}
	for _, c := range commits {
		if moves.byGit[c.ID] || found[c.ID].Method == recovery.ByPatchID || offRecord[c.Author.When.Unix()] {
			continue
		}
		entry.Commit = c.ID
		if err := r.queue.Put(entry); err != nil {
			return nil, err
		}
		queued = append(queued, entry)
	}
	return queued, nil
}

// authoredOffRecord returns the authors' times of the commits that were made with
// recording off. A rewrite keeps that time, and must not bring their sessions in.
func (r *Recorder) authoredOffRecord(ctx context.Context) (map[int64]bool, error) {
	var ids []string
	for id := range r.optOuts.Read().Latest() {
		if git.IsID(id) {
			ids = append(ids, id)
		}
	}
	commits, err := r.repo.CommitsByID(ctx, ids)
	times := map[int64]bool{}
	for _, c := range commits {
		times[c.Author.When.Unix()] = true
	}
	return times, err
}

// refMoves is what the reflogs tell of where commits came from.
type refMoves struct {
	fetched, pushed []string        // tips
	byGit           map[string]bool // commits that git's own commands made
	emails          map[string]bool // under which tools work in this clone
}

func (r *Recorder) readMoves(ctx context.Context) (refMoves, error) {
	moves, err := r.repo.RefMoves(ctx, maxOwnMoves)
	_, own, _ := strings.Cut(strings.TrimSuffix(r.repo.Identity(ctx), ">"), "<")
	m := refMoves{byGit: map[string]bool{}, emails: map[string]bool{strings.ToLower(own): true}}
	for line := range strings.Lines(r.repo.ReadFile("FETCH_HEAD")) {
		if id, _, _ := strings.Cut(line, "\t"); git.IsID(id) {
			m.fetched = append(m.fetched, id)
		}
	}
	for _, move := range moves {
		m.emails[strings.ToLower(move.Email)] = true
		verb, _, _ := strings.Cut(move.Message, " ")
		forward := strings.HasSuffix(strings.ToLower(move.Message), ": fast-forward")
		switch verb = strings.TrimSuffix(verb, ":"); {
		case move.Message == "update by push":
			m.pushed = append(m.pushed, move.Commit)
		case verb == "fetch", verb == "pull" && (forward || strings.Contains(move.Message, "(start): ")):
			m.fetched = append(m.fetched, move.Commit)
		case !forward && !strings.Contains(move.Message, "(start): ") && !strings.Contains(move.Message, "(finish): "):
			m.byGit[move.Commit] = m.byGit[move.Commit] || verb == "commit" || verb == "merge" || isReplay(verb)
		}
	}
	return m, err
}

// madeHere keeps the commits whose committer works in this clone, unless they were
// fetched. One that a remote has still counts if it was pushed from here, since these
// tools push without hooks too.
func (r *Recorder) madeHere(ctx context.Context, commits []git.Commit, moves refMoves) ([]git.Commit, error) {
	commits = slices.DeleteFunc(commits, func(c git.Commit) bool { return !moves.emails[strings.ToLower(c.Committer.Email)] })
	if len(commits) == 0 {
		return nil, nil
	}
	since := sinceOption(slices.MinFunc(commits, func(a, b git.Commit) int { return a.Committer.When.Compare(b.Committer.When) }).Committer.When)
	unfetched, err := r.repo.CommitsBetween(ctx, moves.fetched, git.IDs(commits), since, "--not", "--remotes")
	if err != nil {
		return nil, err
	}
	pushed, err := r.repo.CommitsBetween(ctx, nil, moves.pushed, since)
	ours := map[string]bool{}
	for _, c := range slices.Concat(unfetched, pushed) {
		ours[c.ID] = true
	}
	return slices.DeleteFunc(commits, func(c git.Commit) bool { return !ours[c.ID] }), err
}
