// Package audit turns a user's agent logs into a short list of things to fix.
//
// Start with [Run]. Package facts makes rows of a log, index stores them, and
// this package adds them up: into [Figures], which are exact and which the Spark
// job in contrib/spark repeats, and into [Finding] values, which rank them.
package audit

import (
	"context"
	"time"

	"github.com/git-ctx/ctx/internal/audit/index"
	"github.com/git-ctx/ctx/internal/audit/readonly"
	"github.com/git-ctx/ctx/internal/provenance/cost"
)

// version is the version field of every JSON document. Within it, fields are only added.
const version = 1

// The types that callers share with the index.
type (
	// A Source says whose sessions to audit.
	Source = index.Source
	// A Filter chooses sessions and times.
	Filter = index.Filter
	// Skipped says what could not be read.
	Skipped = index.Skipped
	// Limits bound a query.
	Limits = readonly.Limits
	// A Table is a query's result.
	Table = readonly.Result
)

// A Report is an audit. Its size does not grow with the logs, apart from a line
// for each day. Its text comes from logs: whoever displays it must escape it.
type Report struct {
	Version int `json:"version"`
	Figures
	Cost     cost.Bill `json:"cost"`
	Findings []Finding `json:"findings"` // the most worth fixing first
	Skipped  Skipped   `json:"skipped"`
}

// Run brings the index up to date and audits what the filter takes. Quoting also gives
// each finding the errors that recur in it, for [Suggest], and reads logs again for that.
func Run(ctx context.Context, source Source, filter Filter, quoting bool) (*Report, error) {
	var report *Report
	err := index.Use(ctx, source, func(x *index.Index) error {
		sessions, skipped, err := x.Select(filter)
		if err != nil {
			return err
		}
		t := newTally(sessions)
		report = &Report{version, t.figures(), t.ledger.Bill(), t.findings(time.Now()), skipped}
		if !quoting {
			return nil
		}
		repeats, err := x.RepeatedErrors(ctx, filter)
		for _, repeat := range repeats {
			for i, f := range report.Findings {
				if f.Kind == Failures && f.Tool == repeat.Tool && f.Category == repeat.Category && worthARule(f, repeat) && len(f.Repeats) < maxExamples {
					report.Findings[i].Repeats = append(report.Findings[i].Repeats, repeat)
				}
			}
		}
		return err
	})
	return report, err
}

// Query brings the index up to date and runs one read-only statement on its tables,
// which hold every project, or with onlyHere the source's repository.
func Query(ctx context.Context, source Source, statement string, limits Limits, onlyHere bool) (table *Table, err error) {
	err = index.Use(ctx, source, func(x *index.Index) error {
		if onlyHere {
			table, err = x.QueryHere(ctx, statement, limits)
		} else {
			table, err = x.Query(ctx, statement, limits)
		}
		return err
	})
	return table, err
}

// IsHere reports whether the session with an id belongs to the source's repository.
func IsHere(ctx context.Context, source Source, session string) (here bool, err error) {
	err = index.Use(ctx, source, func(x *index.Index) error {
		here, err = x.IsHere(session)
		return err
	})
	return here, err
}

// Tables describes what [Query] can read, for a command's or a tool's help.
const Tables = `sessions      agent, session_id, project, headless, started, ended, duration_ms, turns,
              tool_calls, errors, author, from_notes, and the token and cost columns
turns         agent, session_id, project, turn_id, subagent, time, model, requested_model,
              model_mismatch, trace_id, from_notes, responses, cost_basis, and the token and cost
              columns; a row is one response, or from notes a sum of several
tool_calls    agent, session_id, project, call_id, subagent, time, tool, action, target, outcome,
              error_category, error_cause, exit_code, duration_ms, attempt, headless,
              reported_done, outside, model, request_id, author, from_notes
commits       project, commit_id, time, added_lines, removed_lines, agent_lines, edited_lines,
              command_lines
commit_files  project, commit_id, time, path, agent, session_id, added_lines, agent_lines,
              edited_lines, command_lines, repeated_lines, model, request_id, author

The token columns are input_tokens, output_tokens, cache_read_tokens, cache_write_tokens and
total_tokens. The cost columns are cost_usd, which is null where a model has no price, and
cost_at_least. Times are RFC 3339 text in UTC. Rows with from_notes are of sessions that have no
log here, and lack the steps that notes leave out.`

// first returns at most n items, and never nil, which JSON would show as null.
func first[Item any](n int, items []Item) []Item {
	return append([]Item{}, items[:min(n, len(items))]...)
}

func ratio(part, whole int64) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}
