package review

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/review/summary"
)

// ErrStale means that a request has changed since it was described.
var ErrStale = errors.New("the request has a newer head or base")

// An Outcome says what [Job.SetComment] did.
type Outcome string

// The outcomes.
const (
	Created   Outcome = "created"
	Updated   Outcome = "updated"
	Unchanged Outcome = "unchanged"
	Deleted   Outcome = "deleted"
	NotNeeded Outcome = "not needed"
)

// SetComment creates, edits or deletes the comment, so that the request shows
// the body once, or nothing if it is empty. The comment is known by both its
// marker and its author, since anyone can paste the one and other jobs share the other.
func (j *Job) SetComment(ctx context.Context, request Request, body string) (outcome Outcome, err error) {
	// A write that failed may still have happened, so each attempt looks first.
	err = j.Retry(ctx, func() error {
		own, err := j.Forge.Comments(ctx, request.Number)
		if err != nil {
			return err
		}
		now, err := j.Forge.Request(ctx, request.Number)
		if err != nil {
			return err
		}
		if now.supersedes(request) {
			return ErrStale
		}
		own = slices.DeleteFunc(own, func(comment Comment) bool { return !strings.HasPrefix(comment.Body, summary.Marker) })
		outcome, err = j.reconcile(ctx, request.Number, body, own)
		return err
	})
	return outcome, err
}

func (r Request) supersedes(earlier Request) bool {
	return r.Head.Commit != earlier.Head.Commit || r.Base.Name != earlier.Base.Name
}

// reconcile keeps the oldest of the existing comments.
func (j *Job) reconcile(ctx context.Context, number int, body string, existing []Comment) (Outcome, error) {
	switch {
	case body == "" && len(existing) == 0:
		return NotNeeded, nil
	case body == "":
		return Deleted, j.deleteComments(ctx, number, existing)
	case len(existing) > 0:
		if err := j.deleteComments(ctx, number, existing[1:]); err != nil {
			return "", err
		}
		if sameText(existing[0].Body, body) {
			return Unchanged, nil
		}
		if err := j.Forge.SaveComment(ctx, number, Comment{existing[0].ID, body}); !HasStatus(err, http.StatusNotFound) {
			return Updated, err
		}
	}
	return Created, j.Forge.SaveComment(ctx, number, Comment{Body: body})
}

func (j *Job) deleteComments(ctx context.Context, number int, comments []Comment) error {
	for _, comment := range comments {
		if err := j.Forge.DeleteComment(ctx, number, comment.ID); err != nil && !HasStatus(err, http.StatusNotFound) {
			return err
		}
	}
	return nil
}

func sameText(stored, body string) bool {
	return strings.TrimSpace(strings.ReplaceAll(stored, "\r\n", "\n")) == strings.TrimSpace(body)
}
