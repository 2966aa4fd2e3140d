package mcp

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/git-ctx/ctx/internal/audit"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/query/search"
	"github.com/git-ctx/ctx/internal/system/hint"
)

const whyDescription = "Tell why an agent wrote a line: what was asked, the agent's own reason, the attempts that failed, the edit, " +
	"the test that followed, and how strong the evidence is. For a range or a whole file, list the requests that wrote it."

type whyInput struct {
	Path     string `json:"path" jsonschema:"the file: absolute, or relative to the folder in which the server was started"`
	Line     int    `json:"line,omitempty" jsonschema:"the line's number, from 1; leave it out for the whole file"`
	End      int    `json:"end,omitempty" jsonschema:"the last line of a range that starts at line"`
	Revision string `json:"revision,omitempty" jsonschema:"a git revision; by default, the file as it is saved now"`
}

func whyTool(ctx context.Context, q *query.Query, in whyInput, r *reply) error {
	path, err := q.Repo().FromRoot(in.Path)
	if err != nil {
		return err
	}
	at := query.Position{Path: path, Line: in.Line, End: in.End, Revision: in.Revision}
	if at.Line == 0 || at.End != 0 {
		reasons, err := q.Reasons(ctx, at)
		if err != nil {
			return err
		}
		r.canvas().Reasons(reasons)
		return reasons.NothingExplained()
	}
	why, err := q.Why(ctx, at)
	if err != nil {
		return err
	}
	if r.canvas().Why(why); why.Show == nil {
		return q.WhyUnexplained(ctx, why)
	}
	r.report(q.Caveats(ctx, why.Show.Commits)...)
	return nil
}

const showDescription = "Read the session behind a commit or a line: a map with a line for each step, or one step in full. " +
	"Where a reply suggests 'ctx show TARGET --step N', call this tool with that target and step."

type showInput struct {
	Target string `json:"target,omitempty" jsonschema:"a git revision, a session's id or its start, or FILE:LINE; HEAD by default"`
	Step   int    `json:"step,omitempty" jsonschema:"the number of a step to read in full"`
	Page   int    `json:"page,omitempty" jsonschema:"the page of a long reply, from 1"`
}

func (s Server) showTool(ctx context.Context, q *query.Query, in showInput, r *reply) error {
	show, err := findShow(ctx, q, cmp.Or(in.Target, "HEAD"))
	if err != nil {
		return err
	}
	if err := s.checkReach(ctx, q.Repo(), show); err != nil {
		return err
	}
	if r.page = max(in.Page, 1); in.Step == 0 {
		r.canvas().Show(show)
	} else if step, err := show.Step(in.Step); err != nil {
		return err
	} else {
		r.canvas().Step(show, step)
	}
	r.report(q.Caveats(ctx, show.Commits)...)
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

func findShow(ctx context.Context, q *query.Query, target string) (show *query.Show, err error) {
	at, oneLine := query.ParsePosition(target)
	if !oneLine {
		return q.Show(ctx, target)
	}
	if at.Path, err = q.Repo().FromRoot(at.Path); err != nil {
		return nil, err
	}
	return q.ShowLine(ctx, at)
}

const searchDescription = "Search past sessions' prompts, reasoning, commands and errors, best first. The text has no syntax: " +
	"paste an error to find the sessions that met a similar one. Open a hit with show."

type searchInput struct {
	Query string `json:"query" jsonschema:"words, or a pasted error"`
	Kind  string `json:"kind,omitempty" jsonschema:"only steps of one kind, such as prompt, reasoning, command or error"`
	Range string `json:"range,omitempty" jsonschema:"only the commits in a git range, such as main..HEAD"`
	Path  string `json:"path,omitempty" jsonschema:"only the commits that changed a file or folder: absolute, or relative to the folder in which the server was started"`
	Agent string `json:"agent,omitempty" jsonschema:"only one agent's steps, by the name that hits show"`
	Since string `json:"since,omitempty" jsonschema:"only steps from a date on, such as 2026-03-01, or an age such as 30d"`
	Until string `json:"until,omitempty" jsonschema:"only steps up to and including a date"`
	Limit int    `json:"limit,omitempty" jsonschema:"the most hits: 10 by default, and at most 25"`
}

func searchTool(ctx context.Context, q *query.Query, in searchInput, r *reply) error {
	const defaultHits, maxHits = 10, 25
	kinds, err := search.ParseKinds(in.Kind)
	if err != nil {
		return err
	}
	result, err := search.New(q).Search(ctx, search.Options{
		Text: in.Query, Limit: min(cmp.Or(max(in.Limit, 0), defaultHits), maxHits),
		Filter: search.Filter{
			Kinds: kinds, Agents: strings.Fields(in.Agent), Revisions: strings.Fields(in.Range), Paths: optional(in.Path), Since: in.Since, Until: in.Until,
		},
	})
	if err != nil {
		return err
	}
	r.canvas().Search(result)
	r.report(result.Caveats...)
	return result.NothingFound()
}
