package index

import (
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
	"turn_rows", "id, time, thread, model, requested, mismatch, trace, input, output, cache_read, cache_write",
	func(args []any, t *facts.Turn) []any {
		return append(args, t.ID, t.Time, t.Thread, t.Model, t.Requested, t.Mismatch, t.Trace, t.Input, t.Output, t.CacheRead, t.CacheWrite)
	},
	func(t *facts.Turn) []any {
		return []any{&t.ID, &t.Time, &t.Thread, &t.Model, &t.Requested, &t.Mismatch, &t.Trace, &t.Input, &t.Output, &t.CacheRead, &t.CacheWrite}
	},
}

var callTable = table[facts.Call]{
	"call_rows", "id, time, thread, tool, action, target, outcome, category, cause, exit_code, duration, attempt, headless, reported_done, outside",
	func(args []any, c *facts.Call) []any {
		return append(args, c.ID, c.Time, c.Thread, c.Tool, string(c.Action), c.Target, string(c.Outcome), string(c.Category), string(c.Cause),
			c.ExitCode, c.Duration, c.Attempt, c.Headless, c.ReportedDone, c.Outside)
	},
	func(c *facts.Call) []any {
		return []any{
			&c.ID, &c.Time, &c.Thread, &c.Tool, &c.Action, &c.Target, &c.Outcome, &c.Category, &c.Cause,
			&c.ExitCode, &c.Duration, &c.Attempt, &c.Headless, &c.ReportedDone, &c.Outside,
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
	const copyColumn = 4
	var statement string
	var args []any
	for i := range rows {
		args = t.values(append(args[:0], session.number, int64(i), rows[i].Key(session.name), rows[i].Rank(), false), &rows[i])
		if statement == "" {
			statement = "INSERT OR IGNORE INTO " + t.name + " (session, place, key, rank, copy, " + t.columns + ") VALUES " + placeholders(len(args))
		}
		if changed, _ := w.exec(statement, args...); changed == 0 {
			shared, args[copyColumn] = true, true
			w.exec(statement, args...)
		}
	}
	w.rows += len(rows)
	return shared
}
