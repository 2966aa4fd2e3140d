package review

import (
	"context"
	"errors"
	"fmt"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/review/summary"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// Review summarises requests. It hands each report to keep, which puts it where
// the runner shows results, and then comments, unless the mode is [ModeSummary].
func (j *Job) Review(ctx context.Context, requests []Request, keep func(Request, *summary.Report) error) error {
	if len(requests) == 0 {
		return nil
	}
	c, err := j.newClone(ctx, requests[0].Head.Commit)
	if unread, ok := errors.AsType[*notesError](err); ok && j.NotesRepository != "" && j.NotesToken == "" {
		j.Log.Warningf("ctx: no summary, as %s is empty (some runs, such as those for forks, get no secrets): %v", j.inputs.Spell("notes_token"), unread)
		return nil
	}
	if err != nil {
		return err
	}
	for _, request := range requests {
		err = errors.Join(err, j.reviewOne(ctx, c, request, keep))
	}
	return err
}

func (j *Job) reviewOne(ctx context.Context, c *clone, request Request, keep func(Request, *summary.Report) error) error {
	report, err := j.buildReport(ctx, c, request)
	if err != nil {
		return j.unlessSuperseded(ctx, request, err)
	}
	if err := keep(request, report); err != nil {
		return fmt.Errorf("cannot write the report: %w", err)
	}
	body := ""
	if report.HasAgentWork() {
		body = report.Markdown(request.URL, summary.CommentSize)
	} else {
		j.Log.Infof("%s has no agent's work", j.name(request))
	}
	if j.Mode != ModeSummary {
		if err := j.comment(ctx, request, body); err != nil {
			return err
		}
	}
	if missing := report.MissingNotes; j.RequireNotes && len(missing) > 0 {
		err := fmt.Errorf("commits that name an agent's session but have no note: %d, from %s on", len(missing), git.Short(missing[0]))
		return hint.Negative(hint.Wrap(err, "run ctx init --share and ctx sync where the commits were made, then run this job again"))
	}
	return nil
}

// unlessSuperseded drops a failure if a force-push has replaced the head, which may then be gone.
func (j *Job) unlessSuperseded(ctx context.Context, request Request, failure error) error {
	if now, err := j.Request(ctx, request.Number); err != nil || !now.supersedes(request) {
		return failure
	}
	j.Log.Infof("%s is left to a later run: %v", j.name(request), ErrStale)
	return nil
}

func (j *Job) buildReport(ctx context.Context, c *clone, request Request) (*summary.Report, error) {
	base, err := c.fetchRequest(ctx, request, request.Base.Name)
	if err == nil && request.MergedAs != "" {
		base = request.Base.Commit // the branch may hold the request's commits by now
		err = c.fetchMissing(ctx, base)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot fetch %s: %w", j.name(request), err)
	}
	commits, err := c.Commits(ctx, request.Head.Commit, "^"+base, "--")
	if err != nil {
		return nil, err
	}
	if err := j.importForkNotes(ctx, c, request, commits); err != nil {
		return nil, err
	}
	if err := c.fetchContent(ctx, commits); err != nil {
		return nil, err
	}
	cfg := config.Config{Ignore: j.ignore, Git: git.Config{"ctx.price": j.prices}}
	return summary.Build(ctx, query.New(c.Repo, cfg), summary.Options{Base: base, Head: request.Head.Commit, Level: j.Level})
}

func (j *Job) comment(ctx context.Context, request Request, body string) error {
	switch outcome, err := j.SetComment(ctx, request, body); {
	case errors.Is(err, ErrStale):
		j.Log.Infof("the comment is left to a later run: %v", err)
	case errors.Is(err, ErrDenied):
		j.Log.Warningf("ctx: cannot comment: %v. %s", err, j.Site.CommentHint)
	case err != nil:
		return fmt.Errorf("cannot comment on %s: %w", j.name(request), err)
	default:
		j.Log.Infof("the comment on %s is %s", j.name(request), outcome)
	}
	return nil
}
