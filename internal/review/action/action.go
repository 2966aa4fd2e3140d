// Package action is the GitHub Action. It keeps one comment on a pull request,
// and carries notes to the commits that the merge button makes. It needs no
// checkout and runs nothing of a pull request's: it fetches what it reads into a
// scratch repository.
package action

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/git-ctx/ctx/internal/review/action/hub"
	"github.com/git-ctx/ctx/internal/review/action/runner"
	"github.com/git-ctx/ctx/internal/system/environ"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// runTimeout ends a run before the workflow's own limit does, which would not say why.
const runTimeout = 15 * time.Minute

// A run is one execution of the Action.
type run struct {
	step    *runner.Action
	github  *runner.GitHubContext
	inputs  inputs
	event   event
	api     *hub.Client
	env     []string
	scratch string // a folder that is removed at the end
}

// Run does what the event and the inputs in env call for. It returns the exit
// code: 1 if required notes are missing, and 2 for a failure.
func Run(ctx context.Context, env []string, log io.Writer) int {
	ctx, cancel := context.WithTimeout(ctx, runTimeout)
	defer cancel()
	r := &run{step: runner.New(log, environ.Getter(env)), env: env}
	err := r.prepare()
	if err == nil {
		err = r.dispatch(ctx)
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
	r.step.Errorf("ctx: %v", err)
	if hint.IsNegative(err) {
		return 1
	}
	return 2
}

func (r *run) prepare() (err error) {
	if r.github, err = r.step.Context(); err != nil {
		return err
	}
	if r.inputs, err = readInputs(r.step); err != nil {
		return err
	}
	if r.event, err = readEvent(r.github.EventPath); err != nil {
		return err
	}
	r.api, err = hub.New(hub.Options{APIURL: r.github.APIURL, Repository: r.github.Repository, Token: r.inputs.token, Wait: r.wait})
	return err
}

func (r *run) dispatch(ctx context.Context) (err error) {
	mode := r.inputs.mode
	if mode == modeAuto {
		mode = r.event.mode(r.github.EventName)
	}
	// A queue's commit may never land, and its pull request has been checked already.
	if mode == "" || r.github.EventName == "merge_group" {
		r.step.Infof("ctx has nothing to do on this %s event", r.github.EventName)
		return nil
	}
	if r.scratch, err = os.MkdirTemp(environ.Get(r.env, "RUNNER_TEMP"), "ctx"); err != nil {
		return err
	}
	defer os.RemoveAll(r.scratch)
	if mode == modeCarry {
		return r.carry(ctx)
	}
	return r.review(ctx, mode == modeComment)
}

func (r *run) wait(ctx context.Context, delay time.Duration, cause error) error {
	r.step.Infof("trying again in %s: %v", delay.Round(time.Second), cause)
	select {
	case <-time.After(delay):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
