package mcp

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/git-ctx/ctx/internal/audit"
	"github.com/git-ctx/ctx/internal/audit/present"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/system/wording"
)

const auditDescription = "Rank where agents wasted time and tokens, from this machine's logs: failures by tool and cause, " +
	"retry loops, slow tools and costly sessions, each with example sessions to open with show."

type auditInput struct {
	All     bool   `json:"all,omitempty" jsonschema:"cover every project, if the server was started with --all-projects"`
	Since   string `json:"since,omitempty" jsonschema:"only work from then on: a date such as 2026-03-01, or an age such as 30d"`
	Suggest bool   `json:"suggest,omitempty" jsonschema:"give a rule to try for each finding, in place of the report"`
}

func (s Server) auditTool(ctx context.Context, in auditInput, r *reply) error {
	if in.All && s.Reach != AllProjects {
		return hint.Wrap(errors.New("this server answers for one repository"), reachHint)
	}
	source, err := s.source(ctx)
	if err != nil {
		return err
	}
	filter := audit.Filter{Here: !in.All}
	if filter.Here && source.Repo == nil {
		return hint.Wrap(git.ErrNotRepository, "all: true covers every project")
	}
	if in.Since != "" {
		if filter.Since, _, err = audit.ParseMoment(in.Since, time.Now()); err != nil {
			return fmt.Errorf("bad since: %w", err)
		}
	}
	report, err := audit.Run(ctx, source, filter, in.Suggest)
	if err != nil {
		return err
	}
	if screen := present.Screen(r.canvas()); in.Suggest {
		screen.Suggestions(audit.Suggest(report.Findings))
	} else {
		screen.Report(report)
	}
	return nil
}

const sqlDescription = "Run one read-only SQLite query on this repository's sessions, or every project's if the server was started with --all-projects. " +
	"Ask for aggregates: a reply has at most 100 rows. The tables are:\n\n" + audit.Tables

type sqlInput struct {
	Query string `json:"query" jsonschema:"one SELECT statement"`
}

func (s Server) sqlTool(ctx context.Context, in sqlInput, r *reply) error {
	source, err := s.source(ctx)
	if err != nil {
		return err
	}
	table, err := audit.Query(ctx, source, in.Query, audit.Limits{Time: 10 * time.Second, Rows: 100, Bytes: 1 << 20}, s.Reach != AllProjects)
	if err != nil {
		return err
	}
	if table.Truncated {
		r.report(hint.Wrap(fmt.Errorf("the result was cut after %s", wording.Count(len(table.Rows), "row")), "aggregate with GROUP BY, or select less"))
	}
	present.Screen(r.canvas()).Table(table)
	return nil
}

// source has no repository if the server is outside one, and may read every project.
func (s Server) source(ctx context.Context) (audit.Source, error) {
	repo, err := git.Open(ctx, s.Dir, s.Env)
	if errors.Is(err, git.ErrNotRepository) {
		if s.Reach != AllProjects {
			return audit.Source{}, hint.Wrap(err, repositoryHint)
		}
		err = nil
	}
	return audit.Source{Env: s.Env, Repo: repo}, err
}
