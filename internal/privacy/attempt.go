package privacy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/system/disk"
	"github.com/git-ctx/ctx/internal/system/hint"
)

const failureFile = "publish-failure.json"

// A Failure says why notes were not published.
type Failure struct {
	Time  time.Time `json:"time"`
	Cause string    `json:"cause"`
	Next  string    `json:"next"` // the command that mends it
}

// LastFailure returns the failure of the latest attempt to publish, if it failed.
func LastFailure(repo *git.Repo) (failure Failure, failed bool) {
	failed = disk.LoadJSON(repo.StatePath(failureFile), &failure)
	return failure, failed
}

// recordAttempt keeps an attempt's failure, or clears the last one.
func recordAttempt(repo *git.Repo, failure error) error {
	path := repo.StatePath(failureFile)
	if failure == nil {
		return disk.Remove(path)
	}
	return disk.SaveJSON(path, Failure{time.Now().UTC().Truncate(time.Second), failure.Error(), hint.Of(failure)})
}

// attempt gives a step of publishing ctx.pushDeadline, and keeps its outcome.
func attempt(ctx context.Context, repo *git.Repo, cfg config.Config, step func(context.Context) error) error {
	if cfg.PushDeadline > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, cfg.PushDeadline)
		defer cancel()
	}
	err := step(ctx)
	if err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\n")
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			cause = fmt.Sprintf("no answer within %s (ctx.pushDeadline)", cfg.PushDeadline)
		}
		err = hint.Wrap(errors.New("notes not published: "+cause), cmp.Or(hint.Of(err), "ctx sync"))
	}
	return cmp.Or(err, recordAttempt(repo, err))
}
