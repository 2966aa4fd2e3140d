package mcp

import (
	"cmp"
	"context"
	"fmt"

	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/query/brief"
	"github.com/git-ctx/ctx/internal/review/summary"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/ui/render"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

// openAt opens the repository, and spells a path, which may be empty, from its root.
func (s Server) openAt(ctx context.Context, path string) (lookup, string, error) {
	l, err := s.open(ctx)
	if err == nil && path != "" {
		path, err = l.repo.FromRoot(path)
	}
	return l, path, err
}

const briefDescription = "Get one page on a branch, a file or a folder: what was asked, the person's constraints, what was tried " +
	"and dropped, open items, failing tests and the last report. Call it when you take over work."

type briefInput struct {
	Range string `json:"range,omitempty" jsonschema:"BASE..HEAD or a branch; by default, the branch that is checked out"`
	Path  string `json:"path,omitempty" jsonschema:"a file or folder, in place of a range"`
	Size  int    `json:"size,omitempty" jsonschema:"the most bytes: 4000 by default, and at most 12000"`
}

func (s Server) brief(ctx context.Context, in briefInput, r *reply) error {
	l, path, err := s.openAt(ctx, in.Path)
	if err != nil {
		return err
	}
	whole, err := brief.Of(ctx, l.Query, in.Range, path)
	if err != nil {
		return err
	}
	r.canvas().Fitted(whole, min(max(cmp.Or(in.Size, brief.DefaultSize), brief.LeastSize), pageSize), render.Page.Brief)
	r.report(whole.Caveats...)
	return whole.NothingToTell()
}

const blameDescription = "Mark each line of a file with its commit and whether an agent wrote it, and list the task behind each commit."

type blameInput struct {
	Path     string `json:"path" jsonschema:"the file"`
	Line     int    `json:"line,omitempty" jsonschema:"the first line; by default the whole file"`
	End      int    `json:"end,omitempty" jsonschema:"the last line"`
	Revision string `json:"revision,omitempty" jsonschema:"a git revision; by default, the file as it is saved now"`
	Page     int    `json:"page,omitempty" jsonschema:"the page of a long reply, from 1"`
}

func (s Server) blame(ctx context.Context, in blameInput, r *reply) error {
	l, path, err := s.openAt(ctx, cmp.Or(in.Path, "."))
	if err != nil {
		return err
	}
	options := query.BlameOptions{Path: path, Revision: in.Revision}
	if in.Line != 0 || in.End != 0 {
		options.Ranges = []string{fmt.Sprintf("%d,%d", cmp.Or(in.Line, 1), cmp.Or(in.End, in.Line))}
	}
	blame, err := l.Blame(ctx, options)
	if err != nil {
		return err
	}
	r.page = max(in.Page, 1)
	r.canvas().Blame(blame, render.BlameLayout{})
	r.canvas().BlameSummary(blame)
	r.report(l.Caveats(ctx, blame.Commits())...)
	return nil
}

const logDescription = "List commits, newest first, with the task that an agent was given and its share of the lines."

type logInput struct {
	Range string `json:"range,omitempty" jsonschema:"a git revision or range; HEAD by default"`
	Path  string `json:"path,omitempty" jsonschema:"only commits that change this file or folder"`
	Limit int    `json:"limit,omitempty" jsonschema:"the most commits: 20 by default, and at most 50"`
}

func (s Server) log(ctx context.Context, in logInput, r *reply) error {
	const defaultCommits, maxCommits = 20, 50
	l, path, err := s.openAt(ctx, in.Path)
	if err != nil {
		return err
	}
	options := query.LogOptions{Limit: min(cmp.Or(max(in.Limit, 0), defaultCommits), maxCommits)}
	if in.Range != "" {
		options.Revisions = []string{in.Range}
	}
	if path != "" {
		options.Paths = []string{path}
	}
	log, err := l.Log(ctx, options)
	if err != nil {
		return err
	}
	r.canvas().Log(log)
	r.report(log.Caveats...)
	return nil
}

const summaryDescription = "Get the review comment for a branch: what was asked and reported, each file's share, and where to look first."

type summaryInput struct {
	Range string `json:"range,omitempty" jsonschema:"BASE..HEAD; by default, the branch that is checked out"`
	Page  int    `json:"page,omitempty" jsonschema:"the page of a long reply, from 1"`
}

func (s Server) summary(ctx context.Context, in summaryInput, r *reply) error {
	l, err := s.open(ctx)
	if err != nil {
		return err
	}
	base, head, err := l.Branch(ctx, in.Range)
	if err != nil {
		return err
	}
	report, err := summary.Build(ctx, l.repo, l.cfg, summary.Options{Base: base, Head: head, Level: notes.Full})
	if err == nil {
		err = report.NothingToTell(base, head)
	}
	if err != nil {
		return err
	}
	r.page = max(in.Page, 1)
	_, err = r.WriteString(terminal.Escape(report.Markdown("", summary.CommentSize)))
	return err
}
