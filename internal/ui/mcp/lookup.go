package mcp

import (
	"cmp"
	"context"
	"errors"

	"github.com/git-ctx/ctx/internal/audit"
	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/system/hint"
)

type lookup struct {
	*query.Query
	repo *git.Repo
	cfg  config.Config
}

func (s Server) open(ctx context.Context) (lookup, error) {
	repo, err := git.Open(ctx, s.Dir, s.Env)
	if errors.Is(err, git.ErrNotRepository) {
		return lookup{}, hint.Wrap(err, repositoryHint)
	} else if err != nil {
		return lookup{}, err
	}
	cfg, err := config.Load(ctx, repo)
	return lookup{query.New(repo, cfg), repo, cfg}, err
}

const whyDescription = "Tell why an agent wrote a line: what was asked, the agent's own reason, the attempts that failed, the edit, " +
	"the test that followed, and how strong the evidence is. For a range or a whole file, list the requests that wrote it."

type whyInput struct {
	Path     string `json:"path" jsonschema:"the file: absolute, or relative to the folder in which the server was started"`
	Line     int    `json:"line,omitempty" jsonschema:"the line's number, from 1; leave it out for the whole file"`
	End      int    `json:"end,omitempty" jsonschema:"the last line of a range that starts at line"`
	Revision string `json:"revision,omitempty" jsonschema:"a git revision; by default, the file as it is saved now"`
}

func (s Server) why(ctx context.Context, in whyInput, r *reply) error {
	l, err := s.open(ctx)
	if err != nil {
		return err
	}
	path, err := l.repo.FromRoot(in.Path)
	if err != nil {
		return err
	}
	at := query.Position{Path: path, Line: in.Line, End: in.End, Revision: in.Revision}
	if at.Line == 0 || at.End != 0 {
		reasons, err := l.Reasons(ctx, at)
		if err != nil {
			return err
		}
		r.canvas().Reasons(reasons)
		return reasons.NothingExplained()
	}
	why, err := l.Why(ctx, at)
	if err != nil {
		return err
	}
	if r.canvas().Why(why); why.Show == nil {
		return l.WhyUnexplained(ctx, why)
	}
	r.report(l.Caveats(ctx, why.Show.Commits)...)
	return nil
}

const showDescription = "Read the session behind a commit or a line: a map with a line for each step, or one step in full. " +
	"Where a reply suggests 'ctx show TARGET --step N', call this tool with that target and step."

type showInput struct {
	Target string `json:"target,omitempty" jsonschema:"a git revision, a session's id or its start, or FILE:LINE; HEAD by default"`
	Step   int    `json:"step,omitempty" jsonschema:"the number of a step to read in full"`
	Page   int    `json:"page,omitempty" jsonschema:"the page of a long reply, from 1"`
}

func (s Server) show(ctx context.Context, in showInput, r *reply) error {
	l, err := s.open(ctx)
	if err != nil {
		return err
	}
	show, err := l.find(ctx, cmp.Or(in.Target, "HEAD"))
	if err != nil {
		return err
	}
	if err := s.checkReach(ctx, l.repo, show); err != nil {
		return err
	}
	if r.page = max(in.Page, 1); in.Step == 0 {
		r.canvas().Show(show)
	} else if step, err := show.Step(in.Step); err != nil {
		return err
	} else {
		r.canvas().Step(show, step)
	}
	r.report(l.Caveats(ctx, show.Commits)...)
	return nil
}

// checkReach refuses a session that was read from a log, and not from a note,
// unless the server may read that log.
func (s Server) checkReach(ctx context.Context, repo *git.Repo, show *query.Show) error {
	if len(show.Commits) > 0 || s.Reach == AllProjects {
		return nil
	}
	if s.Reach == NotesOnly {
		return errors.New("no note has that session, and this server was started with --notes-only")
	}
	here, err := audit.IsHere(ctx, audit.Source{Env: s.Env, Repo: repo}, show.Target)
	if err == nil && !here {
		err = hint.Wrap(errors.New("that session is of another project"), reachHint)
	}
	return err
}

func (l lookup) find(ctx context.Context, target string) (show *query.Show, err error) {
	at, isLine := query.ParsePosition(target)
	if !isLine {
		return l.Show(ctx, target)
	}
	if at.Path, err = l.repo.FromRoot(at.Path); err != nil {
		return nil, err
	}
	return l.ShowLine(ctx, at)
}
