package hub

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/google/go-github/v62/github"
)

// ErrStale means that a pull request has a newer head than the one described.
var ErrStale = errors.New("the pull request has a newer head")

// A Comment is the one comment that the Action keeps on a pull request.
type Comment struct {
	Pull int
	Head string // the commit that Body describes
	// The comment is known by both of these, since anyone can paste a marker and
	// other workflows share the author.
	Marker, Author string
	Body           string // starts with Marker; empty for no comment
}

// An Outcome says what [Client.SetComment] did.
type Outcome string

// The outcomes.
const (
	Created   Outcome = "created"
	Updated   Outcome = "updated"
	Unchanged Outcome = "unchanged"
	Deleted   Outcome = "deleted"
	NotNeeded Outcome = "not needed"
)

// An AuthorError is a comment that was posted, but under an author by which
// later runs will not find it.
type AuthorError struct{ Author string }

func (e *AuthorError) Error() string { return "the comment was posted as " + e.Author }

// SetComment creates, edits or deletes the comment, so that the pull request
// shows it once, or not at all.
func (c *Client) SetComment(ctx context.Context, want Comment) (Outcome, error) {
	if want.Pull <= 0 { // go-github would list the whole repository's comments
		return "", fmt.Errorf("%d is not the number of a pull request", want.Pull)
	}
	var outcome Outcome
	var author string
	// A write that failed may still have happened, so each attempt looks first.
	err := c.retry(ctx, func() error {
		existing, err := c.findComments(ctx, want)
		if err == nil {
			err = c.checkHead(ctx, want)
		}
		if err == nil {
			outcome, author, err = c.reconcile(ctx, want, existing)
		}
		return err
	})
	if err == nil && author != "" && !strings.EqualFold(author, want.Author) {
		err = &AuthorError{author}
	}
	return outcome, err
}

func (c *Client) findComments(ctx context.Context, want Comment) ([]*github.IssueComment, error) {
	var found []*github.IssueComment
	err := eachPage(ctx, c, func(page github.ListOptions) ([]*github.IssueComment, *github.Response, error) {
		return c.api.Issues.ListComments(ctx, c.owner, c.repo, want.Pull, &github.IssueListCommentsOptions{ListOptions: page})
	}, func(comment *github.IssueComment) bool {
		if strings.HasPrefix(comment.GetBody(), want.Marker) && strings.EqualFold(comment.GetUser().GetLogin(), want.Author) {
			found = append(found, comment)
		}
		return true
	})
	return found, err
}

func (c *Client) checkHead(ctx context.Context, want Comment) error {
	pull, err := c.PullRequest(ctx, want.Pull)
	if err == nil && pull.Head.Commit != want.Head {
		return ErrStale
	}
	return err
}

// reconcile keeps the oldest of the existing comments. It returns the author of
// a comment that it created.
func (c *Client) reconcile(ctx context.Context, want Comment, existing []*github.IssueComment) (Outcome, string, error) {
	if want.Body == "" && len(existing) == 0 {
		return NotNeeded, "", nil
	}
	if want.Body == "" {
		return Deleted, "", c.deleteComments(ctx, existing)
	}
	content := &github.IssueComment{Body: &want.Body}
	if len(existing) > 0 {
		if err := c.deleteComments(ctx, existing[1:]); err != nil {
			return "", "", err
		}
		if sameText(existing[0].GetBody(), want.Body) {
			return Unchanged, "", nil
		}
		if _, _, err := c.api.Issues.EditComment(ctx, c.owner, c.repo, existing[0].GetID(), content); !hasStatus(err, http.StatusNotFound) {
			return Updated, "", err
		}
	}
	created, _, err := c.api.Issues.CreateComment(ctx, c.owner, c.repo, want.Pull, content)
	return Created, created.GetUser().GetLogin(), err
}

func (c *Client) deleteComments(ctx context.Context, comments []*github.IssueComment) error {
	for _, comment := range comments {
		if _, err := c.api.Issues.DeleteComment(ctx, c.owner, c.repo, comment.GetID()); err != nil && !hasStatus(err, http.StatusNotFound) {
			return err
		}
	}
	return nil
}

func sameText(stored, body string) bool {
	return strings.TrimSpace(strings.ReplaceAll(stored, "\r\n", "\n")) == strings.TrimSpace(body)
}
