package hub

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/google/go-github/v62/github"
)

// A PullRequest is what the Action needs to know of one.
type PullRequest struct {
	Number     int
	Base, Head Branch
	// MergedAs is the merge commit, the squashed commit or the last rebased one.
	// It is empty until the pull request is merged.
	MergedAs string
}

// A Branch is one side of a pull request.
type Branch struct {
	Name, Commit         string
	Repository, CloneURL string // empty if the fork was deleted
}

// FromFork reports whether the head is in another repository than the base.
func (p PullRequest) FromFork() bool { return !strings.EqualFold(p.Head.Repository, p.Base.Repository) }

// PullRequest returns a pull request as it is now.
func (c *Client) PullRequest(ctx context.Context, number int) (PullRequest, error) {
	var pull *github.PullRequest
	err := c.retry(ctx, func() (err error) {
		pull, _, err = c.api.PullRequests.Get(ctx, c.owner, c.repo, number)
		return err
	})
	if err != nil {
		return PullRequest{}, fmt.Errorf("cannot read pull request %d: %w", number, err)
	}
	pull.Number = &number
	return convert(pull), nil
}

// OpenFrom returns the open pull requests whose head is a commit of a branch.
func (c *Client) OpenFrom(ctx context.Context, head Branch) ([]PullRequest, error) {
	owner, _, _ := strings.Cut(head.Repository, "/")
	var found []PullRequest
	err := c.eachPull(ctx, github.PullRequestListOptions{State: "open", Head: owner + ":" + head.Name}, func(pull *github.PullRequest) bool {
		if p := convert(pull); p.Head.Commit == head.Commit && strings.EqualFold(p.Head.Repository, head.Repository) {
			found = append(found, p)
		}
		return true
	})
	return found, err
}

// MergedSince returns the pull requests merged since a time, last updated first.
func (c *Client) MergedSince(ctx context.Context, since time.Time) ([]PullRequest, error) {
	var found []PullRequest
	err := c.eachPull(ctx, github.PullRequestListOptions{State: "closed", Sort: "updated", Direction: "desc"}, func(pull *github.PullRequest) bool {
		if pull.GetMergedAt().After(since) {
			found = append(found, convert(pull))
		}
		return !pull.GetUpdatedAt().Before(since)
	})
	return found, err
}

// MergedWith returns the merged pull requests that brought a commit to this repository.
func (c *Client) MergedWith(ctx context.Context, commit string) ([]PullRequest, error) {
	var found []PullRequest
	err := eachPage(ctx, c, func(page github.ListOptions) ([]*github.PullRequest, *github.Response, error) {
		return c.api.PullRequests.ListPullRequestsWithCommit(ctx, c.owner, c.repo, commit, &page)
	}, func(pull *github.PullRequest) bool {
		// In a fork, the answer can name the parent repository's pull requests.
		if p := convert(pull); p.MergedAs != "" && strings.EqualFold(p.Base.Repository, c.owner+"/"+c.repo) {
			found = append(found, p)
		}
		return true
	})
	if err != nil {
		return nil, fmt.Errorf("cannot find the pull request of %s: %w", commit, err)
	}
	return found, nil
}

func (c *Client) eachPull(ctx context.Context, filter github.PullRequestListOptions, visit func(*github.PullRequest) bool) error {
	err := eachPage(ctx, c, func(page github.ListOptions) ([]*github.PullRequest, *github.Response, error) {
		filter.ListOptions = page
		return c.api.PullRequests.List(ctx, c.owner, c.repo, &filter)
	}, visit)
	if err != nil {
		return fmt.Errorf("cannot list pull requests: %w", err)
	}
	return nil
}

// convert is the only reader of merge_commit_sha, which version 2022-11-28 of
// the API has and version 2026-03-10 removes.
func convert(pull *github.PullRequest) PullRequest {
	converted := PullRequest{Number: pull.GetNumber(), Base: convertBranch(pull.GetBase()), Head: convertBranch(pull.GetHead())}
	if pull.GetMerged() || pull.MergedAt != nil { // before that, the field names a test merge
		converted.MergedAs = pull.GetMergeCommitSHA()
	}
	return converted
}

func convertBranch(branch *github.PullRequestBranch) Branch {
	repo := branch.GetRepo()
	return Branch{Name: branch.GetRef(), Commit: branch.GetSHA(), Repository: repo.GetFullName(), CloneURL: repo.GetCloneURL()}
}
