package review

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// Carry gives the commits that a request's merge made their notes.
func (j *Job) Carry(ctx context.Context, request Request) error {
	if request.MergedAs == "" {
		j.Log.Infof("%s is not merged", j.name(request))
		return nil
	}
	return j.carry(ctx, nil, []Request{request}, func(Request) bool { return true })
}

// CatchUp carries for the requests that were merged lately.
func (j *Job) CatchUp(ctx context.Context) error {
	since := j.Lately()
	merged, err := j.merged(ctx, since)
	if err != nil {
		return err
	}
	return j.carry(ctx, nil, merged, func(request Request) bool { return request.MergedAt.After(since) })
}

// CarryPush carries for the requests that a push to a branch landed, which are
// many for a queue or a stack. It finds them in the list of merged requests,
// because a forge's index from commits to requests is filled some time later.
func (j *Job) CarryPush(ctx context.Context, branch, before, after string) error {
	isCommit := func(id string) bool { return git.IsID(id) && strings.Trim(id, "0") != "" }
	if !isCommit(before) || !isCommit(after) {
		j.Log.Infof("the branch is new or deleted, so there are no notes to carry")
		return nil
	}
	c, err := j.newClone(ctx, after)
	if err == nil {
		err = c.fetchHistory(ctx, after)
	}
	if err != nil {
		return err
	}
	// After a force-push, the old tip is not among what was fetched.
	pushed, err := c.Run(ctx, "rev-list", "--ignore-missing", "--missing=allow-any", after, "^"+before, "--")
	if err != nil {
		return err
	}
	landed := map[string]bool{}
	for id := range strings.FieldsSeq(string(pushed)) {
		landed[id] = true
	}
	tip, err := c.Commits(ctx, "--max-count=1", after, "--")
	if err != nil {
		return err
	}
	merged, err := j.merged(ctx, j.earliestMerge(tip[0]))
	if err != nil {
		return err
	}
	return j.carry(ctx, c, merged, func(request Request) bool {
		if request.MergedAs == request.Head.Commit && request.Trunk == branch && !landed[request.MergedAs] {
			kept, _ := c.isAncestor(ctx, request.MergedAs, after)
			return !kept // the forge rebased it, and does not say to where
		}
		return landed[request.MergedAs]
	})
}

// earliestMerge bounds the time at which a commit landed: after it was made,
// with a day's grace for clocks.
func (j *Job) earliestMerge(commit git.Commit) time.Time {
	made := slices.MinFunc([]time.Time{commit.Committer.When, time.Now()}, time.Time.Compare)
	return slices.MaxFunc([]time.Time{made.AddDate(0, 0, -1), j.Lately()}, time.Time.Compare)
}

// merged lists requests in the order of their merges, since a later one can
// need the notes of an earlier.
func (j *Job) merged(ctx context.Context, since time.Time) (requests []Request, err error) {
	err = j.Retry(ctx, func() (err error) {
		requests, err = j.Forge.Merged(ctx, since)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("cannot list %ss: %w", j.Site.Noun, err)
	}
	slices.Reverse(requests)
	slices.SortStableFunc(requests, func(a, b Request) int { return a.MergedAt.Compare(b.MergedAt) })
	return requests, nil
}

// carry can be repeated, and one request's failure does not stop the others. It
// makes a clone if it needs one and has none.
func (j *Job) carry(ctx context.Context, c *clone, merged []Request, wanted func(Request) bool) (err error) {
	var noted []string
	heads := map[string]bool{}
	for _, request := range merged {
		heads[request.Head.Commit] = true
	}
	for _, request := range slices.DeleteFunc(merged, func(request Request) bool { return !wanted(request) }) {
		if c == nil {
			if c, err = j.newClone(ctx, request.MergedAs); err != nil {
				return err
			}
		}
		commits, failure := j.carryOne(ctx, c, request, heads)
		if failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", j.name(request), failure))
		}
		noted = append(noted, commits...)
	}
	if len(noted) == 0 {
		j.Log.Infof("there are no notes to carry")
		return err
	}
	return errors.Join(j.publish(ctx, c, noted), err)
}

// carryOne writes a request's notes in the clone, and returns the commits to
// publish. Heads has those of the requests that are known to be merged.
func (j *Job) carryOne(ctx context.Context, c *clone, request Request, heads map[string]bool) (_ []string, err error) {
	if request.Base.Commit == "" {
		if request, err = j.Request(ctx, request.Number); err != nil {
			return nil, err
		}
	}
	l, err := c.findLanding(ctx, request)
	if err != nil {
		return nil, err
	}
	if l.commit == "" {
		j.Log.Infof("%s was merged as %s, which is not on %s", j.name(request), git.Short(request.MergedAs), request.Trunk)
		return nil, nil
	}
	l.holdsOthers = slices.ContainsFunc(l.originals, func(commit git.Commit) bool { return commit.ID != request.Head.Commit && heads[commit.ID] })
	if err := j.importForkNotes(ctx, c, request, l.originals); err != nil {
		return nil, err
	}
	found, err := c.notes.Read(ctx, git.IDs(l.originals)...)
	// A commit that the forge rebased to update the branch has a trailer, by which look-up can find its note.
	lost := slices.ContainsFunc(l.originals, func(commit git.Commit) bool { return found[commit.ID] == nil && len(commit.Sessions()) > 0 })
	if err != nil || len(found) == 0 && !lost {
		return nil, err
	}
	method := "a merge, which kept its commits"
	if !l.kept {
		found, method, err = c.noteRewritten(ctx, l)
	} else if request.FromFork || lost {
		found, err = c.noteKept(ctx, l.originals)
	}
	if err != nil {
		return nil, err
	}
	j.Log.Infof("%s landed by %s; commits with notes: %d", j.name(request), method, len(found))
	return slices.Sorted(maps.Keys(found)), nil
}

func (j *Job) publish(ctx context.Context, c *clone, commits []string) error {
	err := j.Retry(ctx, func() error {
		_, err := c.notes.Publish(ctx, notes.PublishOptions{Remote: notes.Remote{Name: notesRemote, Unattended: true}, Level: notes.Full, Commits: commits})
		return err
	})
	if err != nil {
		return hint.Wrap(fmt.Errorf("cannot push the notes: %w", err), j.Site.PushHint+"; this job can be run again")
	}
	return nil
}
