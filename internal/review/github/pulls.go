package github

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"
	"time"

	rest "github.com/google/go-github/v62/github"

	"github.com/git-ctx/ctx/internal/review"
)

// A pull is a pull request, with a field that go-github lacks.
type pull struct {
	rest.PullRequest
	Stack struct{ Base struct{ Ref string } }
}

func (c *client) Request(ctx context.Context, number int) (review.Request, error) {
	var p pull
	_, err := c.get(ctx, fmt.Sprintf("pulls/%d", number), &p)
	p.Number = &number
	return c.convert(p), err
}

func (c *client) Merged(ctx context.Context, since time.Time) (merged []review.Request, err error) {
	query := url.Values{"state": {"closed"}, "sort": {"updated"}, "direction": {"desc"}}
	pulls, err := list(ctx, c, "pulls", query, func(p pull) bool { return p.GetUpdatedAt().Before(since) })
	for _, p := range pulls {
		if request := c.convert(p); request.MergedAs != "" {
			merged = append(merged, request)
		}
	}
	return merged, err
}

// openFrom returns the open pull requests whose head is a commit of a repository's branch.
func (c *client) openFrom(ctx context.Context, repository string, head review.Branch) (open []review.Request, err error) {
	owner, _, _ := strings.Cut(repository, "/")
	pulls, err := list[pull](ctx, c, "pulls", url.Values{"state": {"open"}, "head": {owner + ":" + head.Name}}, nil)
	for _, p := range pulls {
		if p.Head.GetSHA() == head.Commit && strings.EqualFold(p.Head.GetRepo().GetFullName(), repository) {
			open = append(open, c.convert(p))
		}
	}
	return open, err
}

// convert is the only reader of merge_commit_sha, which version 2022-11-28 of
// the API has and version 2026-03-10 removes.
func (c *client) convert(p pull) review.Request {
	number := p.GetNumber()
	request := review.Request{
		Number: number, URL: fmt.Sprintf("%s/%s/pull/%d", c.site.URL, c.site.Repository, number), Ref: fmt.Sprintf("refs/pull/%d/head", number),
		Base: review.Branch{Name: p.Base.GetRef(), Commit: p.Base.GetSHA()}, Head: review.Branch{Name: p.Head.GetRef(), Commit: p.Head.GetSHA()},
		Trunk:    cmp.Or(p.Stack.Base.Ref, p.Base.GetRef()),
		FromFork: !strings.EqualFold(p.Head.GetRepo().GetFullName(), p.Base.GetRepo().GetFullName()), ForkURL: p.Head.GetRepo().GetCloneURL(),
	}
	if p.GetMerged() || p.MergedAt != nil { // before that, the field names a test merge
		request.MergedAs, request.MergedAt = p.GetMergeCommitSHA(), p.GetMergedAt().Time
	}
	return request
}
