package mcp

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/query/brief"
	"github.com/git-ctx/ctx/internal/review/summary"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/ui/render"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

const briefDescription = "Get one page on a branch, a file or a folder: what was asked, the person's constraints, what was tried " +
	"and dropped, open items, failing tests and the last report. Call it when you take over work."

type briefInput struct {
	Range string `json:"range,omitempty" jsonschema:"BASE..HEAD or a branch; by default, the branch that is checked out"`
	Path  string `json:"path,omitempty" jsonschema:"a file or folder, in place of a range"`
	Size  int    `json:"size,omitempty" jsonschema:"the most bytes: 4000 by default, and at most 12000"`
}

func briefTool(ctx context.Context, q *query.Query, in briefInput, r *reply) error {
	paths, err := q.Repo().AllFromRoot(optional(in.Path))
	if err != nil {
		return err
	}
	whole, err := brief.Of(ctx, q, in.Range, strings.Join(paths, ""))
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

func blameTool(ctx context.Context, q *query.Query, in blameInput, r *reply) error {
	path, err := q.Repo().FromRoot(in.Path)
	if err != nil {
		return err
	}
	options := query.BlameOptions{Path: path, Revision: in.Revision}
	if in.Line != 0 || in.End != 0 {
		options.Ranges = []string{fmt.Sprintf("%d,%d", cmp.Or(in.Line, 1), cmp.Or(in.End, in.Line))}
	}
	blame, err := q.Blame(ctx, options)
	if err != nil {
		return err
	}
	r.page = max(in.Page, 1)
	r.canvas().Blame(blame, render.BlameLayout{})
	r.canvas().BlameSummary(blame)
	r.report(q.Caveats(ctx, blame.Commits())...)
	return nil
}

const logDescription = "List commits, newest first, with the task that an agent was given and its share of the lines."

type logInput struct {
	Range string `json:"range,omitempty" jsonschema:"a git revision or range; HEAD by default"`
	Path  string `json:"path,omitempty" jsonschema:"only commits that change this file or folder"`
	Limit int    `json:"limit,omitempty" jsonschema:"the most commits: 20 by default, and at most 50"`
}

func logTool(ctx context.Context, q *query.Query, in logInput, r *reply) error {
	const defaultCommits, maxCommits = 20, 50
	paths, err := q.Repo().AllFromRoot(optional(in.Path))
	if err != nil {
		return err
	}
	limit := min(cmp.Or(max(in.Limit, 0), defaultCommits), maxCommits)
	log, err := q.Log(ctx, query.LogOptions{Revisions: optional(in.Range), Paths: paths, Limit: limit})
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

func summaryTool(ctx context.Context, q *query.Query, in summaryInput, r *reply) error {
	base, head, err := q.Branch(ctx, in.Range)
	if err != nil {
		return err
	}
	report, err := summary.Build(ctx, q, summary.Options{Base: base, Head: head, Level: notes.Full})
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
