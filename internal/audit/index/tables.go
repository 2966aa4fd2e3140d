package index

import (
	"strings"

	"github.com/git-ctx/ctx/internal/audit/facts"
)

// A table holds turns or calls. Its columns follow those that both kinds start
// with: session, place, key, rank and copy.
type table[Row any] struct {
	name, columns string
	values        func(args []any, row *Row) []any
	targets       func(*Row) []any
}

var turnTable = table[facts.Turn]{
	"turn_rows", "id, time, thread, model, requested, mismatch, trace, input, output, cache_read, cache_write, responses, nano_usd, basis, at_least",
	func(args []any, t *facts.Turn) []any {
		return append(args, t.ID, t.Time, t.Thread, t.Model, t.Requested, t.Mismatch, t.Trace, t.Input, t.Output, t.CacheRead, t.CacheWrite,
			t.Responses, t.Nano, string(t.Basis), t.AtLeast)
	},
	func(t *facts.Turn) []any {
		return []any{
			&t.ID, &t.Time, &t.Thread, &t.Model, &t.Requested, &t.Mismatch, &t.Trace, &t.Input, &t.Output, &t.CacheRead, &t.CacheWrite,
			&t.Responses, &t.Nano, &t.Basis, &t.AtLeast,
		}
	},
}

var callTable = table[facts.Call]{
	"call_rows", "id, time, thread, tool, action, target, outcome, category, cause, exit_code, duration, attempt, headless, reported_done, outside, model, request",
	func(args []any, c *facts.Call) []any {
		return append(args, c.ID, c.Time, c.Thread, c.Tool, string(c.Action), c.Target, string(c.Outcome), string(c.Category), string(c.Cause),
			c.ExitCode, c.Duration, c.Attempt, c.Headless, c.ReportedDone, c.Outside, c.Model, c.Request)
	},
	func(c *facts.Call) []any {
		return []any{
			&c.ID, &c.Time, &c.Thread, &c.Tool, &c.Action, &c.Target, &c.Outcome, &c.Category, &c.Cause,
			&c.ExitCode, &c.Duration, &c.Attempt, &c.Headless, &c.ReportedDone, &c.Outside, &c.Model, &c.Request,
		}
	},
}

func (t table[Row]) load(q querier, session int64, condition string, args []any) ([]Row, error) {
	return all(q, t.targets, "SELECT "+t.columns+" FROM "+t.name+" WHERE session = ? AND "+condition+" ORDER BY place", append([]any{session}, args...)...)
}

// loadRows returns those of a session's rows that meet a condition.
func loadRows(q querier, session int64, condition string, args ...any) (rows facts.Rows, err error) {
	if rows.Turns, err = turnTable.load(q, session, condition, args); err == nil {
		rows.Calls, err = callTable.load(q, session, condition, args)
	}
	return rows, err
}

// insert stores a session's rows, and reports whether another session has any of them.
func insert[Row interface {
	Key(facts.Name) int64
	Rank() int64
}](w *writer, t table[Row], session *job, rows []Row) (shared bool) {
	const rowsAtOnce, copyColumn = 16, 4
	var args []any
	for start := 0; start < len(rows); start += rowsAtOnce {
		count := min(rowsAtOnce, len(rows)-start)
		args = args[:0]
		for i := start; i < start+count; i++ {
			args = t.values(append(args, session.number, int64(i), rows[i].Key(session.name), rows[i].Rank(), int64(0)), &rows[i])
		}
		width := len(args) / count
		values := placeholders(width)
		statement := "INSERT OR IGNORE INTO " + t.name + " (session, place, key, rank, copy, " + t.columns + ") VALUES " +
			values + strings.Repeat(", "+values, count-1)
		if changed, _ := w.exec(statement, args...); changed < int64(count) {
			// Those whose key was taken go in as copies, and the others are ignored now.
			for i := copyColumn; i < len(args); i += width {
				args[i] = int64(1)
			}
			w.exec(statement, args...)
			shared = true
		}
	}
	w.rows += len(rows)
	return shared
}
