package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/review/action/hub"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// maxPushedCommits bounds the API requests for one push, which are one a commit.
const maxPushedCommits = 500

// carry gives the commits that merges made the notes of their pull requests. It
// can be repeated, and one pull request's failure does not stop the others.
func (r *run) carry(ctx context.Context) error {
	clone, pulls, err := r.pullsToCarry(ctx)
	if err != nil {
		return err
	}
	if r.github.EventName == "pull_request" && slices.ContainsFunc(pulls, hub.PullRequest.FromFork) {
		r.step.Warningf("ctx: a run for a fork has a read-only token, so its notes are left to the run for the push to the base branch")
		return nil
	}
	var noted []string
	for _, pull := range pulls {
		commits, failure := r.carryPull(ctx, clone, pull)
		if failure != nil {
			err = errors.Join(err, fmt.Errorf("pull request %d: %w", pull.Number, failure))
		}
		noted = append(noted, commits...)
	}
	if len(noted) == 0 {
		r.step.Infof("there are no notes to carry")
		return err
	}
	return errors.Join(r.publish(ctx, clone, noted), err)
}

// pullsToCarry returns merged pull requests, and a clone if there are any.
func (r *run) pullsToCarry(ctx context.Context) (c *clone, pulls []hub.PullRequest, err error) {
	switch number := cmp.Or(r.inputs.pullRequest, r.event.PullRequest.Number); {
	case number > 0:
		var pull hub.PullRequest
		if pull, err = r.api.PullRequest(ctx, number); pull.MergedAs != "" {
			pulls = append(pulls, pull)
		}
	case r.github.EventName == "push":
		return r.pushedPulls(ctx)
	default:
		pulls, err = r.api.MergedSince(ctx, time.Now().AddDate(0, 0, -r.inputs.catchUpDays))
		slices.Reverse(pulls) // in a stack of pull requests, the later merge needs the notes of the earlier
	}
	if err == nil && len(pulls) > 0 {
		c, err = r.newClone(ctx, pulls[0].MergedAs)
	}
	return c, pulls, err
}

// pushedPulls asks about each commit of a push, since a merge queue lands many pull requests in one.
func (r *run) pushedPulls(ctx context.Context) (*clone, []hub.PullRequest, error) {
	push := r.event
	isCommit := func(id string) bool { return git.IsID(id) && strings.Trim(id, "0") != "" }
	if !strings.HasPrefix(push.Ref, "refs/heads/") || !isCommit(push.Before) || !isCommit(push.After) {
		return nil, nil, nil // a tag, or a branch that is new or deleted
	}
	c, err := r.newClone(ctx, push.After)
	if err == nil {
		err = c.fetchHistory(ctx, push.After)
	}
	if err != nil {
		return nil, nil, err
	}
	// After a force-push, the old tip is not among what was fetched.
	commits, err := c.Commits(ctx, "--first-parent", "--ignore-missing", "--missing=allow-any",
		"--max-count="+strconv.Itoa(maxPushedCommits+1), push.After, "^"+push.Before, "--")
	if len(commits) > maxPushedCommits {
		r.step.Warningf("ctx: only the last %d commits of this push are looked at; run the workflow by hand to catch up", maxPushedCommits)
		commits = commits[:maxPushedCommits]
	}
	var pulls []hub.PullRequest
	for _, commit := range slices.Backward(commits) {
		found, err := r.api.MergedWith(ctx, commit.ID)
		if err != nil {
			return nil, nil, err
		}
		pulls = append(pulls, slices.DeleteFunc(found, func(pull hub.PullRequest) bool { return slices.Contains(pulls, pull) })...)
	}
	return c, pulls, err
}

// carryPull writes a pull request's notes in the clone, and returns the commits to publish.
func (r *run) carryPull(ctx context.Context, c *clone, pull hub.PullRequest) ([]string, error) {
	tip, err := c.fetchPull(ctx, pull)
	if err != nil {
		return nil, err
	}
	if landed, err := c.isAncestor(ctx, pull.MergedAs, tip); err != nil || !landed {
		r.step.Infof("pull request %d was merged as %s, which is not on %s", pull.Number, git.Short(pull.MergedAs), pull.Base.Name)
		return nil, err
	}
	kept, originals, err := c.originals(ctx, pull)
	if err == nil {
		err = r.importForkNotes(ctx, c, pull, originals)
	}
	if err != nil {
		return nil, err
	}
	found, err := c.notes.Read(ctx, git.IDs(originals)...)
	// A commit that GitHub rebased to update the branch has a trailer, by which look-up can find its note.
	named := !kept && slices.ContainsFunc(originals, func(commit git.Commit) bool { return len(commit.Sessions()) > 0 })
	if err != nil || len(found) == 0 && !named {
		return nil, err
	}
	method := "a merge, which kept its commits"
	if !kept {
		found, method, err = c.noteRewritten(ctx, pull, originals)
	} else if pull.FromFork() {
		err = c.fetchContent(ctx, originals) // publishing reads their diffs
	}
	if err != nil {
		return nil, err
	}
	r.step.Infof("pull request %d landed by %s; commits with notes: %d", pull.Number, method, len(found))
	return slices.Sorted(maps.Keys(found)), nil
}

// originals returns a merged pull request's own commits, newest first, and
// whether the base branch holds them as they were.
func (c *clone) originals(ctx context.Context, pull hub.PullRequest) (kept bool, commits []git.Commit, err error) {
	if kept, err = c.isAncestor(ctx, pull.Head.Commit, pull.MergedAs); err != nil {
		return false, nil, err
	}
	outside := pull.MergedAs
	if kept {
		// The base before the merge. Where the head got there some other way, only GitHub knows it.
		outside += "^"
		if earlier, _ := c.isAncestor(ctx, pull.Head.Commit, outside); earlier || pull.MergedAs == pull.Head.Commit {
			outside = pull.Base.Commit
		}
	}
	commits, err = c.Commits(ctx, "--topo-order", "--end-of-options", pull.Head.Commit, "^"+outside, "--")
	return kept, commits, err
}

// isAncestor is false of a commit that the clone lacks.
func (c *clone) isAncestor(ctx context.Context, commit, of string) (bool, error) {
	if present, err := c.PresentCommits(ctx, []string{commit}); err != nil || len(present) == 0 {
		return false, err
	}
	_, err := c.Run(ctx, "merge-base", "--is-ancestor", "--end-of-options", commit, of)
	if git.ExitCode(err) == 1 {
		return false, nil
	}
	return err == nil, err
}

func (r *run) publish(ctx context.Context, c *clone, commits []string) error {
	err := c.retry(ctx, func() error {
		_, err := c.notes.Publish(ctx, notes.PublishOptions{Remote: notes.Remote{Name: notesRemote, Unattended: true}, Level: notes.Full, Commits: commits})
		return err
	})
	if err != nil {
		return hint.Wrap(fmt.Errorf("cannot push the notes: %w", err), "the token needs contents: write where the notes are; this job can be run again")
	}
	return nil
}
