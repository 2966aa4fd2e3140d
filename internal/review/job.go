package review

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/git-ctx/ctx/internal/system/hint"
)

// runTimeout ends a run before the runner's own limit does, which would not say why.
const runTimeout = 15 * time.Minute

// A Log is a job's output. The text that it gets may be untrusted.
type Log interface {
	Infof(format string, args ...any)
	Warningf(format string, args ...any)
	Errorf(format string, args ...any)
	AddMask(secret string)
}

// A Site is how git reaches a forge, and the forge's own words.
type Site struct {
	URL, Repository   string
	User, Token       string
	BotName, BotEmail string // the author of the notes' commits
	Noun              string // "pull request"
	// What to do when the token may not comment, and when it may not push.
	CommentHint, PushHint string
}

// A Job is one run on a forge's runner.
type Job struct {
	Settings
	Forge   Forge
	Site    Site
	Log     Log
	Env     []string // for git
	TempDir string
	// After, if set, stands in for time.After.
	After func(time.Duration) <-chan time.Time

	scratch []string
}

// Run does a job's work, and returns the exit code: 1 if required notes are
// missing, and 2 for a failure.
func (j *Job) Run(ctx context.Context, work func(context.Context) error) int {
	ctx, cancel := context.WithTimeout(ctx, runTimeout)
	defer cancel()
	err := work(ctx)
	for _, dir := range j.scratch {
		_ = os.RemoveAll(dir) // the runner clears what is left
	}
	if err == nil {
		return 0
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err = fmt.Errorf("stopped after %s: %w", runTimeout, err)
	}
	if next := hint.Of(err); next != "" {
		err = fmt.Errorf("%w\nhint: %s", err, next)
	}
	j.Log.Errorf("ctx: %v", err)
	if hint.IsNegative(err) {
		return 1
	}
	return 2
}

// Request returns a request as it is now.
func (j *Job) Request(ctx context.Context, number int) (request Request, err error) {
	err = j.Retry(ctx, func() (err error) {
		request, err = j.Forge.Request(ctx, number)
		return err
	})
	if err != nil {
		return request, fmt.Errorf("cannot read %s %d: %w", j.Site.Noun, number, err)
	}
	return request, nil
}

func (j *Job) name(request Request) string { return fmt.Sprintf("%s %d", j.Site.Noun, request.Number) }
