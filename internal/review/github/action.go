// Package github is the GitHub Action: its inputs and events, and the part of
// the REST API that it uses.
package github

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/git-ctx/ctx/internal/review"
	"github.com/git-ctx/ctx/internal/review/github/runner"
	"github.com/git-ctx/ctx/internal/review/summary"
	"github.com/git-ctx/ctx/internal/system/environ"
	"github.com/git-ctx/ctx/internal/system/hint"
)

const bot = "github-actions[bot]"

// An action is one execution of the Action.
type action struct {
	review.Job
	step      *runner.Action
	api       *client
	event     event
	eventName string
}

type inputs struct{ step *runner.Action }

func (in inputs) Get(name string) string { return in.step.GetInput(name) }
func (inputs) Spell(name string) string  { return name }

// Run does what the event and the inputs in env call for, and returns the exit code.
func Run(ctx context.Context, env []string, log io.Writer) int {
	a := &action{step: runner.New(log, environ.Getter(env))}
	a.Job = review.Job{Log: a.step, Env: environ.Without(env, "INPUT_TOKEN", "INPUT_NOTES_TOKEN"), TempDir: environ.Get(env, "RUNNER_TEMP")}
	return a.Run(ctx, func(ctx context.Context) error {
		if err := a.prepare(); err != nil {
			return err
		}
		return a.dispatch(ctx)
	})
}

func (a *action) prepare() error {
	github, err := a.step.Context()
	if err != nil {
		return err
	}
	a.eventName = github.EventName
	a.Site = review.Site{
		URL: github.ServerURL, Repository: github.Repository, User: "x-access-token", Token: a.step.GetInput("token"),
		BotName: bot, BotEmail: "41898282+" + bot + "@users.noreply.github.com", Noun: "pull request",
		CommentHint: "The summary is on this run's page. A run for a fork has a read-only token, and others need pull-requests: write.",
		PushHint:    "the token needs contents: write where the notes are",
	}
	if a.Site.Token == "" {
		return errors.New(`the input "token" is empty`)
	}
	if a.Settings, err = review.ReadSettings(inputs{a.step}); err != nil {
		return err
	}
	if a.event, err = readEvent(github.EventPath); err != nil {
		return err
	}
	if a.api, err = newClient(github.APIURL, a.Site, a.Log, review.RequestTimeout); err != nil {
		return err
	}
	a.Forge, a.api.author = a.api, cmp.Or(a.step.GetInput("comment_author"), bot)
	return nil
}

func (a *action) dispatch(ctx context.Context) error {
	if a.Mode == review.ModeAuto {
		a.Mode = a.event.mode(a.eventName)
	}
	number := cmp.Or(a.Number, a.event.PullRequest.Number)
	switch {
	case a.Mode == "" || a.eventName == "merge_group": // a queue's commit may never land
		a.Log.Infof("ctx has nothing to do on this %s event", a.eventName)
		return nil
	case a.Mode == review.ModeCarry:
		return a.carry(ctx, number)
	}
	pulls, err := a.pullsToReview(ctx, number)
	if err != nil {
		return err
	}
	return a.Review(ctx, pulls, a.keep)
}

func (a *action) carry(ctx context.Context, number int) error {
	switch branch, isBranch := strings.CutPrefix(a.event.Ref, "refs/heads/"); {
	case number > 0:
	case a.eventName != "push":
		return a.CatchUp(ctx)
	case isBranch:
		return a.CarryPush(ctx, branch, a.event.Before, a.event.After)
	default:
		a.Log.Infof("a tag has no notes to carry")
		return nil
	}
	pull, err := a.Request(ctx, number)
	if err != nil {
		return err
	}
	if a.eventName == "pull_request" && pull.FromFork {
		a.Log.Warningf("ctx: a run for a fork has a read-only token, so its notes are left to the run for the push to the base branch")
		return nil
	}
	return a.Carry(ctx, pull)
}

func (a *action) pullsToReview(ctx context.Context, number int) (pulls []review.Request, err error) {
	if trigger := a.event.WorkflowRun; number == 0 && trigger.HeadSHA != "" {
		// The payload's own list of pull requests is empty for a fork.
		err := a.Retry(ctx, func() (err error) {
			pulls, err = a.api.openFrom(ctx, trigger.HeadRepository.FullName, review.Branch{Name: trigger.HeadBranch, Commit: trigger.HeadSHA})
			return err
		})
		if err == nil && len(pulls) == 0 {
			a.Log.Infof("no open pull request has the head %s", trigger.HeadSHA)
		}
		return pulls, err
	}
	if number <= 0 {
		return nil, hint.Wrap(fmt.Errorf("this %s event names no pull request", a.eventName), `set the input "pull_request"`)
	}
	pull, err := a.Request(ctx, number)
	if a.Number == 0 {
		// This run's check belongs to the event's head, so its verdict must too.
		pull.Head.Commit = cmp.Or(a.event.PullRequest.Head.SHA, pull.Head.Commit)
	}
	return []review.Request{pull}, err
}

// keep gives the report as a file: it can be larger than an output may be, and
// its untrusted text then stays out of the workflow's expressions.
func (a *action) keep(pull review.Request, report *summary.Report) error {
	file, err := os.CreateTemp(a.TempDir, "ctx-report-*.json")
	if err == nil {
		err = errors.Join(json.NewEncoder(file).Encode(report), file.Close())
	}
	if err != nil {
		return err
	}
	a.step.SetOutput("share", strconv.Itoa(report.Share))
	a.step.SetOutput("sessions", strconv.Itoa(len(report.Sessions)))
	a.step.SetOutput("report", file.Name())
	if report.HasAgentWork() {
		a.step.AddStepSummary(report.Markdown(pull.URL, summary.StepSummarySize))
	}
	return nil
}
