package action

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/review/action/hub"
	"github.com/git-ctx/ctx/internal/review/summary"
	"github.com/git-ctx/ctx/internal/system/environ"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// review summarises the pull requests that the event or the input names.
func (r *run) review(ctx context.Context, comment bool) error {
	pulls, err := r.pullsToReview(ctx)
	if err != nil || len(pulls) == 0 {
		return err
	}
	clone, err := r.newClone(ctx, pulls[0].Head.Commit)
	if unread, ok := errors.AsType[*notesError](err); ok && r.inputs.notesRepository != "" && r.inputs.notesToken == "" {
		r.step.Warningf("ctx: no summary, as notes_token is empty (runs for forks and Dependabot get no secrets): %v", unread)
		return nil
	}
	if err != nil {
		return err
	}
	for _, pull := range pulls {
		err = errors.Join(err, r.reviewPull(ctx, clone, pull, comment))
	}
	return err
}

func (r *run) pullsToReview(ctx context.Context) ([]hub.PullRequest, error) {
	number := cmp.Or(r.inputs.pullRequest, r.event.PullRequest.Number)
	if trigger := r.event.WorkflowRun; number == 0 && trigger.HeadSHA != "" {
		// The payload's own list of pull requests is empty for a fork.
		pulls, err := r.api.OpenFrom(ctx, hub.Branch{Name: trigger.HeadBranch, Commit: trigger.HeadSHA, Repository: trigger.HeadRepository.FullName})
		if err == nil && len(pulls) == 0 {
			r.step.Infof("no open pull request has the head %s", trigger.HeadSHA)
		}
		return pulls, err
	}
	if number <= 0 {
		return nil, hint.Wrap(fmt.Errorf("this %s event names no pull request", r.github.EventName), `set the input "pull_request"`)
	}
	pull, err := r.api.PullRequest(ctx, number)
	if head := r.event.PullRequest.Head.SHA; err == nil && r.inputs.pullRequest == 0 && head != "" && head != pull.Head.Commit {
		// This run's check belongs to the older head, so its verdict must too.
		pull.Head.Commit = head
	}
	return []hub.PullRequest{pull}, err
}

func (r *run) reviewPull(ctx context.Context, clone *clone, pull hub.PullRequest, comment bool) error {
	report, err := r.buildReport(ctx, clone, pull)
	if err != nil {
		return r.unlessSuperseded(ctx, pull, err)
	}
	if err := r.setOutputs(report); err != nil {
		return err
	}
	address := fmt.Sprintf("%s/%s/pull/%d", r.github.ServerURL, r.github.Repository, pull.Number)
	body := ""
	if report.HasAgentWork() {
		body = report.Markdown(address, summary.CommentSize)
		r.step.AddStepSummary(report.Markdown(address, summary.StepSummarySize))
	} else {
		r.step.Infof("pull request %d has no agent's work", pull.Number)
	}
	if comment {
		if err := r.setComment(ctx, pull, body); err != nil {
			return err
		}
	}
	if missing := report.MissingNotes; r.inputs.requireNotes && len(missing) > 0 {
		err := fmt.Errorf("commits that name an agent's session but have no note: %d, from %s on", len(missing), git.Short(missing[0]))
		return hint.Negative(hint.Wrap(err, "run ctx init --share and ctx sync where the commits were made, then run this job again"))
	}
	return nil
}

// unlessSuperseded drops a failure if a force-push has replaced the head, which may then be gone.
func (r *run) unlessSuperseded(ctx context.Context, pull hub.PullRequest, failure error) error {
	if now, err := r.api.PullRequest(ctx, pull.Number); err != nil || now.Head.Commit == pull.Head.Commit {
		return failure
	}
	r.step.Infof("pull request %d is left to a later run: %v", pull.Number, hub.ErrStale)
	return nil
}

func (r *run) buildReport(ctx context.Context, clone *clone, pull hub.PullRequest) (*summary.Report, error) {
	base, err := clone.fetchPull(ctx, pull)
	if err != nil {
		return nil, err
	}
	if pull.MergedAs != "" {
		base = pull.Base.Commit // the branch may hold the pull request's commits by now
	}
	commits, err := clone.Commits(ctx, pull.Head.Commit, "^"+base, "--")
	if err != nil {
		return nil, err
	}
	if err := r.importForkNotes(ctx, clone, pull, commits); err != nil {
		return nil, err
	}
	if err := clone.fetchContent(ctx, commits); err != nil {
		return nil, err
	}
	options := summary.Options{Base: base, Head: pull.Head.Commit, Level: r.inputs.level}
	return summary.Build(ctx, clone.Repo, r.inputs.config, options)
}

// setOutputs gives the report as a file: it can be larger than an output may be,
// and its untrusted text then stays out of the workflow's expressions.
func (r *run) setOutputs(report *summary.Report) error {
	file, err := os.CreateTemp(environ.Get(r.env, "RUNNER_TEMP"), "ctx-report-*.json")
	if err == nil {
		err = errors.Join(json.NewEncoder(file).Encode(report), file.Close())
	}
	if err != nil {
		return fmt.Errorf("cannot write the report: %w", err)
	}
	r.step.SetOutput("share", strconv.Itoa(report.Share))
	r.step.SetOutput("sessions", strconv.Itoa(len(report.Sessions)))
	r.step.SetOutput("report", file.Name())
	return nil
}

func (r *run) setComment(ctx context.Context, pull hub.PullRequest, body string) error {
	outcome, err := r.api.SetComment(ctx, hub.Comment{
		Pull: pull.Number, Head: pull.Head.Commit, Marker: summary.Marker, Author: r.inputs.commentAuthor, Body: body,
	})
	switch other, otherAuthor := errors.AsType[*hub.AuthorError](err); {
	case otherAuthor:
		r.step.Warningf("ctx: %v; set the input comment_author to that, or each run will post another", other)
	case errors.Is(err, hub.ErrStale):
		r.step.Infof("the comment is left to a later run: %v", err)
	case errors.Is(err, hub.ErrDenied):
		r.step.Warningf("ctx: cannot comment, so the summary is only on this run's page. Runs for forks and Dependabot "+
			"have a read-only token; others need pull-requests: write. %v", err)
	case err != nil:
		return fmt.Errorf("cannot comment on pull request %d: %w", pull.Number, err)
	default:
		r.step.Infof("the comment on pull request %d is %s", pull.Number, outcome)
	}
	return nil
}
