package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	rest "github.com/google/go-github/v62/github"

	"github.com/git-ctx/ctx/internal/review"
)

// A client is the [review.Forge] of one repository.
type client struct {
	api         *rest.Client
	site        review.Site
	owner, repo string
	author      string // of the token's comments, which an installation's token cannot ask for
	log         review.Log
}

func newClient(apiURL string, site review.Site, log review.Log, timeout time.Duration) (*client, error) {
	owner, repo, _ := strings.Cut(site.Repository, "/")
	if owner == "" || repo == "" {
		return nil, fmt.Errorf("the repository %q is not of the form OWNER/REPO", site.Repository)
	}
	base, err := url.Parse(apiURL + "/")
	if err != nil || base.Host == "" {
		return nil, fmt.Errorf("the API's address %q is not a URL", apiURL)
	}
	api := rest.NewClient(&http.Client{Timeout: timeout, CheckRedirect: review.StayOnHost}).WithAuthToken(site.Token)
	// WithEnterpriseURLs would guess at a path that the runner has given already.
	api.BaseURL = base
	return &client{api: api, site: site, owner: owner, repo: repo, author: bot, log: log}, nil
}

// get reads a path below the repository, and returns the number of the next page, or 0.
func (c *client) get(ctx context.Context, path string, into any) (next int, err error) {
	request, err := c.api.NewRequest(http.MethodGet, "repos/"+c.site.Repository+"/"+path, nil)
	if err != nil {
		return 0, err
	}
	response, err := c.api.Do(ctx, request, into)
	if err != nil {
		return 0, failure(response, err)
	}
	return response.NextPage, nil
}

// list reads pages until they end, or one ends with an item that is far enough.
func list[T any](ctx context.Context, c *client, path string, query url.Values, farEnough func(T) bool) (all []T, err error) {
	query.Set("per_page", "100")
	for page := 1; page != 0; {
		var items []T
		query.Set("page", strconv.Itoa(page))
		if page, err = c.get(ctx, path+"?"+query.Encode(), &items); err != nil {
			return nil, err
		}
		if all = append(all, items...); len(items) == 0 || farEnough != nil && farEnough(items[len(items)-1]) {
			break
		}
	}
	return all, nil
}

func (c *client) Comments(ctx context.Context, number int) (own []review.Comment, err error) {
	all, err := list[*rest.IssueComment](ctx, c, fmt.Sprintf("issues/%d/comments", number), url.Values{}, nil)
	for _, comment := range all {
		if strings.EqualFold(comment.GetUser().GetLogin(), c.author) {
			own = append(own, review.Comment{ID: comment.GetID(), Body: comment.GetBody()})
		}
	}
	return own, err
}

func (c *client) SaveComment(ctx context.Context, number int, comment review.Comment) error {
	content := &rest.IssueComment{Body: &comment.Body}
	if comment.ID != 0 {
		_, response, err := c.api.Issues.EditComment(ctx, c.owner, c.repo, comment.ID, content)
		return failure(response, err)
	}
	created, response, err := c.api.Issues.CreateComment(ctx, c.owner, c.repo, number, content)
	if author := created.GetUser().GetLogin(); author != "" && !strings.EqualFold(author, c.author) {
		c.log.Warningf("ctx: the comment was posted as %s; set the input comment_author to that, or each run will post another", author)
	}
	return failure(response, err)
}

func (c *client) DeleteComment(ctx context.Context, _ int, id int64) error {
	return failure(c.api.Issues.DeleteComment(ctx, c.owner, c.repo, id))
}

// failure goes by status and headers, because go-github takes only some answers
// for rate limits. GitHub uses 403 both for those and for a missing permission.
func failure(response *rest.Response, err error) error {
	if err == nil {
		return nil
	}
	if response == nil {
		return review.NewAPIError(err, nil)
	}
	f := review.NewAPIError(err, response.Response)
	if f.Pause > 0 || f.Status != http.StatusForbidden && f.Status != http.StatusTooManyRequests {
		return f
	}
	// After a limit, go-github refuses by itself, with no headers.
	_, primary := errors.AsType[*rest.RateLimitError](err)
	switch secondary, ok := errors.AsType[*rest.AbuseRateLimitError](err); {
	case primary || response.Header.Get("X-Ratelimit-Remaining") == "0":
		f.Limited, f.Pause = true, max(time.Until(response.Rate.Reset.Time), 0)+time.Second
	case ok:
		f.Limited, f.Pause = true, max(secondary.GetRetryAfter(), 0)
	case f.Limited || strings.Contains(err.Error(), "rate limit"):
		f.Limited = true
	default:
		f.Err = fmt.Errorf("%w (%s): %w", review.ErrDenied, cmp.Or(response.Header.Get("X-Accepted-GitHub-Permissions"), "not named"), err)
	}
	return f
}
