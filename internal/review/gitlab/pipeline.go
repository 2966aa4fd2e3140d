// Package gitlab is the job for a GitLab pipeline: its variables, and the part
// of the REST API that it uses.
package gitlab

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	rest "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/git-ctx/ctx/internal/review"
	"github.com/git-ctx/ctx/internal/review/summary"
	"github.com/git-ctx/ctx/internal/system/environ"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

// The artifacts, in the job's folder.
const (
	summaryFile = "ctx-summary.md"
	reportFile  = "ctx-report.json"
)

// A pipeline is one run of the job.
type pipeline struct {
	review.Job
	get func(variable string) string
	api *client
}

// variables gives an input such as "level" as CTX_LEVEL.
type variables struct{ get func(string) string }

func (v variables) Get(name string) string { return strings.TrimSpace(v.get(v.Spell(name))) }

func (variables) Spell(name string) string {
	return "CTX_" + strings.ToUpper(strings.Replace(name, "pull_", "merge_", 1))
}

// A jobLog escapes the control characters with which text could open a section or hide a line.
type jobLog struct{ io.Writer }

func (l jobLog) Infof(format string, args ...any) {
	_, _ = fmt.Fprintln(l, terminal.Escape(fmt.Sprintf(format, args...)))
}
func (l jobLog) Warningf(format string, args ...any) { l.Infof("WARNING: "+format, args...) }
func (l jobLog) Errorf(format string, args ...any)   { l.Infof("ERROR: "+format, args...) }

// AddMask does nothing: a job cannot add to what GitLab masks.
func (jobLog) AddMask(string) {}

// Run does what the pipeline whose variables are in env calls for, and returns the exit code.
func Run(ctx context.Context, env []string, log io.Writer) int {
	p := &pipeline{get: environ.Getter(env)}
	p.Job = review.Job{Log: jobLog{log}, Env: environ.Without(env, "CI_JOB_TOKEN", "CTX_COMMENT_TOKEN", "CTX_NOTES_TOKEN")}
	return p.Run(ctx, func(ctx context.Context) error {
		if p.get("CI_MERGE_REQUEST_EVENT_TYPE") == "merge_train" { // its commit may never land
			p.Log.Infof("ctx has nothing to do on a merge train")
			return nil
		}
		if err := p.prepare(ctx); err != nil {
			return err
		}
		return p.dispatch(ctx)
	})
}

func (p *pipeline) prepare(ctx context.Context) (err error) {
	for _, name := range []string{"CI_SERVER_URL", "CI_API_V4_URL", "CI_PROJECT_ID", "CI_PROJECT_PATH", "CI_JOB_TOKEN"} {
		if p.get(name) == "" {
			return fmt.Errorf("this is not a GitLab runner: it lacks %s", name)
		}
	}
	if p.Settings, err = review.ReadSettings(variables{p.get}); err != nil {
		return err
	}
	p.Site = review.Site{
		// A fork's pipeline runs in the fork, which is not where the merge request is.
		URL: strings.TrimSuffix(p.get("CI_SERVER_URL"), "/"), Repository: cmp.Or(p.get("CI_MERGE_REQUEST_PROJECT_PATH"), p.get("CI_PROJECT_PATH")),
		User: "gitlab-ci-token", Token: p.get("CI_JOB_TOKEN"), Noun: "merge request",
		BotName: cmp.Or(p.get("GITLAB_USER_NAME"), "ctx"), BotEmail: cmp.Or(p.get("GITLAB_USER_EMAIL"), "ctx@localhost"),
		CommentHint: "The summary is in this job's artifacts. To comment, set CTX_COMMENT_TOKEN to a Reporter's token with the api scope.",
		PushHint:    "let job tokens push to the project, or set CTX_NOTES_TOKEN to a Developer's token with the write_repository scope",
	}
	if p.NotesRepository == "" {
		p.Site.Token = cmp.Or(p.NotesToken, p.Site.Token)
	}
	p.api, err = p.connect(ctx)
	p.Forge = p.api
	return err
}

// connect falls back on the job's own token, which may read but not comment.
func (p *pipeline) connect(ctx context.Context) (*client, error) {
	address, project := p.get("CI_API_V4_URL"), cmp.Or(p.get("CI_MERGE_REQUEST_PROJECT_ID"), p.get("CI_PROJECT_ID"))
	mute := fmt.Errorf("%w: CTX_COMMENT_TOKEN is not set", review.ErrDenied)
	if token := (variables{p.get}).Get("comment_token"); token != "" {
		c, err := newClient(address, project, p.Site, rest.AccessTokenAuthSource{Token: token})
		if err == nil {
			err = p.Retry(ctx, func() error { return c.signIn(ctx) })
		}
		if !errors.Is(err, review.ErrDenied) {
			return c, err
		}
		mute = fmt.Errorf("CTX_COMMENT_TOKEN is refused: %w", err)
	}
	c, err := newClient(address, project, p.Site, rest.JobTokenAuthSource{Token: p.get("CI_JOB_TOKEN")})
	if err == nil {
		c.mute = mute
	}
	return c, err
}

func (p *pipeline) dispatch(ctx context.Context) error {
	source, branch := p.get("CI_PIPELINE_SOURCE"), p.get("CI_COMMIT_BRANCH")
	switch {
	case p.Number > 0:
		request, err := p.Request(ctx, p.Number)
		if err != nil {
			return err
		}
		if p.Mode == review.ModeCarry || p.Mode == review.ModeAuto && request.MergedAs != "" {
			return p.Carry(ctx, request)
		}
		return p.Review(ctx, []review.Request{request}, p.keep)
	case p.get("CI_MERGE_REQUEST_IID") != "" && p.Mode != review.ModeCarry:
		request, err := p.ownRequest()
		if err != nil {
			return err
		}
		return p.Review(ctx, []review.Request{request}, p.keep)
	case p.Mode == review.ModeComment || p.Mode == review.ModeSummary:
		return hint.Wrap(errors.New("this pipeline is not for a merge request"), "set CTX_MERGE_REQUEST to the number of one")
	case source == "push":
		return p.CarryPush(ctx, branch, p.get("CI_COMMIT_BEFORE_SHA"), p.get("CI_COMMIT_SHA"))
	case p.Mode == review.ModeCarry:
		return p.CatchUp(ctx)
	}
	return errors.Join(p.CatchUp(ctx), p.reviewForks(ctx))
}

// ownRequest describes the pipeline's merge request from its variables, so that
// the artifacts need no access to the API.
func (p *pipeline) ownRequest() (review.Request, error) {
	get := func(name string) string { return p.get("CI_MERGE_REQUEST_" + name) }
	number, err := review.ParsePositive(get("IID"))
	if err != nil {
		return review.Request{}, fmt.Errorf("bad CI_MERGE_REQUEST_IID: %w", err)
	}
	// With merged results, the pipeline's own commit is a test merge. Without, the first is empty.
	head := review.Branch{Name: get("SOURCE_BRANCH_NAME"), Commit: cmp.Or(get("SOURCE_BRANCH_SHA"), p.get("CI_COMMIT_SHA"))}
	request := newRequest(p.Site, number, get("TARGET_BRANCH_NAME"), head)
	request.Base.Commit = get("DIFF_BASE_SHA")
	if source := get("SOURCE_PROJECT_URL"); source != "" && get("SOURCE_PROJECT_ID") != get("PROJECT_ID") {
		request.FromFork, request.ForkURL = true, source+".git"
	}
	return request, nil
}

// reviewForks comments on the open merge requests from forks, whose own pipelines have no token to do it.
func (p *pipeline) reviewForks(ctx context.Context) error {
	if p.api.mute != nil {
		return nil
	}
	var open, forks []review.Request
	err := p.Retry(ctx, func() (err error) {
		open, err = p.api.updated(ctx, "opened", p.Lately())
		return err
	})
	for _, sketch := range open {
		if !sketch.FromFork {
			continue
		}
		request, failure := p.Request(ctx, sketch.Number)
		if err = errors.Join(err, failure); failure == nil {
			forks = append(forks, request)
		}
	}
	p.RequireNotes = false // a stranger's commits must not fail the project's own pipeline
	return errors.Join(err, p.Review(ctx, forks, func(review.Request, *summary.Report) error { return nil }))
}

func (p *pipeline) keep(request review.Request, report *summary.Report) error {
	data, err := json.Marshal(report)
	if err != nil {
		return err
	}
	text := "This merge request has no agent's work.\n"
	if report.HasAgentWork() {
		text = report.Markdown(request.URL, summary.StepSummarySize)
	}
	return errors.Join(p.writeArtifact(reportFile, append(data, '\n')), p.writeArtifact(summaryFile, []byte(text)))
}

// writeArtifact replaces what is there, which could be a link from an earlier job's checkout.
func (p *pipeline) writeArtifact(name string, data []byte) error {
	path := filepath.Join(p.get("CI_PROJECT_DIR"), name)
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}
