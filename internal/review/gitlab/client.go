package gitlab

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"regexp"
	"time"

	rest "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/git-ctx/ctx/internal/review"
)

// refusals are how GitLab answers a token that lacks a permission.
var refusals = []int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound}

// A client is the [review.Forge] of one project.
type client struct {
	api     *rest.Client
	project string // its id
	site    review.Site
	user    int64 // the token's, once it has signed in
	// mute says why the token may not comment, if that is known beforehand.
	mute error
}

func newClient(apiURL, project string, site review.Site, token rest.AuthSource) (*client, error) {
	api, err := rest.NewAuthSourceClient(token, rest.WithBaseURL(apiURL), rest.WithoutRetries(), rest.WithURLWarningLogger(slog.New(slog.DiscardHandler)),
		rest.WithHTTPClient(&http.Client{Timeout: review.RequestTimeout, CheckRedirect: review.StayOnHost}))
	if err != nil {
		return nil, fmt.Errorf("cannot use the API at %q: %w", apiURL, err)
	}
	return &client{api: api, project: project, site: site}, nil
}

// signIn learns who the token's comments are by.
func (c *client) signIn(ctx context.Context) error {
	user, response, err := c.api.Users.CurrentUser(rest.WithContext(ctx))
	if err == nil {
		c.user = user.ID
	}
	return failure(response, err)
}

func (c *client) Request(ctx context.Context, number int) (review.Request, error) {
	found, response, err := c.api.MergeRequests.GetMergeRequest(c.project, int64(number), nil, rest.WithContext(ctx))
	if err != nil {
		return review.Request{}, failure(response, err)
	}
	request := c.convert(&found.BasicMergeRequest)
	request.Base.Commit = found.DiffRefs.BaseSha
	if request.FromFork && found.SourceProjectID != 0 {
		fork, response, err := c.api.Projects.GetProject(found.SourceProjectID, nil, rest.WithContext(ctx))
		if err := failure(response, err); err == nil {
			request.ForkURL = fork.HTTPURLToRepo
		} else if !review.HasStatus(err, refusals...) {
			return request, err
		}
	}
	return request, nil
}

func (c *client) Merged(ctx context.Context, since time.Time) ([]review.Request, error) {
	return c.updated(ctx, "merged", since)
}

// updated returns sketches of the merge requests in a state that have changed since a time.
func (c *client) updated(ctx context.Context, state string, since time.Time) (requests []review.Request, err error) {
	found, err := list(func(page rest.ListOptions) ([]*rest.BasicMergeRequest, *rest.Response, error) {
		filter := &rest.ListProjectMergeRequestsOptions{ListOptions: page, State: &state, UpdatedAfter: new(since.UTC()), OrderBy: new("updated_at")}
		return c.api.MergeRequests.ListProjectMergeRequests(c.project, filter, rest.WithContext(ctx))
	})
	for _, one := range found {
		requests = append(requests, c.convert(one))
	}
	return requests, err
}

func (c *client) convert(found *rest.BasicMergeRequest) review.Request {
	request := newRequest(c.site, int(found.IID), found.TargetBranch, review.Branch{Name: found.SourceBranch, Commit: found.SHA})
	request.FromFork = found.SourceProjectID != found.TargetProjectID
	if found.State == "merged" {
		// A squash can make a merge commit too, but blame leads to the squashed one.
		request.MergedAs = cmp.Or(found.SquashCommitSHA, found.MergeCommitSHA, found.SHA)
		request.MergedAt = *cmp.Or(found.MergedAt, found.UpdatedAt, &time.Time{})
	}
	return request
}

func newRequest(site review.Site, number int, target string, head review.Branch) review.Request {
	return review.Request{
		Number: number, URL: fmt.Sprintf("%s/%s/-/merge_requests/%d", site.URL, site.Repository, number),
		Ref: fmt.Sprintf("refs/merge-requests/%d/head", number), Base: review.Branch{Name: target}, Head: head, Trunk: target,
	}
}

func (c *client) Comments(ctx context.Context, number int) (own []review.Comment, err error) {
	if c.mute != nil {
		return nil, c.mute
	}
	all, err := list(func(page rest.ListOptions) ([]*rest.Note, *rest.Response, error) {
		order := &rest.ListMergeRequestNotesOptions{ListOptions: page, Sort: new("asc")}
		return c.api.Notes.ListMergeRequestNotes(c.project, int64(number), order, rest.WithContext(ctx))
	})
	for _, note := range all {
		if !note.System && note.Author.ID == c.user {
			own = append(own, review.Comment{ID: note.ID, Body: note.Body})
		}
	}
	return own, err
}

func (c *client) SaveComment(ctx context.Context, number int, comment review.Comment) error {
	body := withoutQuickActions(comment.Body)
	if comment.ID != 0 {
		_, response, err := c.api.Notes.UpdateMergeRequestNote(c.project, int64(number), comment.ID, &rest.UpdateMergeRequestNoteOptions{Body: &body}, rest.WithContext(ctx))
		return failure(response, err)
	}
	_, response, err := c.api.Notes.CreateMergeRequestNote(c.project, int64(number), &rest.CreateMergeRequestNoteOptions{Body: &body}, rest.WithContext(ctx))
	return failure(response, err)
}

func (c *client) DeleteComment(ctx context.Context, number int, id int64) error {
	return failure(c.api.Notes.DeleteMergeRequestNote(c.project, int64(number), id, rest.WithContext(ctx)))
}

// withoutQuickActions puts an unseen character before a slash that starts a line,
// which GitLab would run as the token's user. Versions differ on what a fence
// protects, and some drop carriage returns first, so no line is spared.
func withoutQuickActions(body string) string {
	return regexp.MustCompile(`(?m)(^|\r)([ \t]*)/`).ReplaceAllString(body, "$1$2\u2060/")
}

func list[T any](read func(rest.ListOptions) ([]T, *rest.Response, error)) (all []T, err error) {
	for page := int64(1); page != 0; {
		items, response, err := read(rest.ListOptions{Page: page, PerPage: 100})
		if err != nil {
			return nil, failure(response, err)
		}
		all, page = append(all, items...), response.NextPage
	}
	return all, nil
}

func failure(response *rest.Response, err error) error {
	if err == nil {
		return nil
	}
	if response == nil {
		return review.NewAPIError(err, nil)
	}
	f := review.NewAPIError(err, response.Response)
	if review.HasStatus(f, refusals...) {
		f.Err = fmt.Errorf("%w, or there is no such thing: %w", review.ErrDenied, err)
	}
	return f
}
