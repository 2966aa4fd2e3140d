package warehouse

import (
	"github.com/git-ctx/ctx/internal/audit/facts"
	"github.com/git-ctx/ctx/internal/audit/index"
)

// The columns are those of ctx sql, and a few for de-duplication. An optional
// column is null where its value is zero.

// An Identity says which rows are copies of each other, and which copy counts:
// the one of highest rank.
type Identity struct {
	Key  int64 `parquet:"row_key"`
	Rank int64 `parquet:"row_rank"`
}

func (i Identity) identity() Identity { return i }

// rank puts any row from a log above its copy from a note.
func rank(o index.Owner, completeness int64) int64 {
	const belowAnyLog = -1 << 40
	if o.FromNotes {
		return belowAnyLog + completeness
	}
	return completeness
}

// Earlier versions made keys from ids that notes do not have.
func (r *turnRow) rekey() { r.Key = facts.Event{ID: r.ID, Time: r.Time}.Key(r.Name()) }
func (r *callRow) rekey() { r.Key = facts.Event{ID: r.ID, Time: r.Time}.Key(r.Name()) }

type sessionRow struct {
	Identity
	index.SessionRow
}

func newSessionRow(s index.SessionRow) sessionRow {
	return sessionRow{Identity{facts.Hash(s.Agent, s.Session), rank(s.Owner, s.Size)}, s}
}

type turnRow struct {
	Identity
	index.Owner
	ID        string `parquet:"turn_id"`
	Subagent  string `parquet:"subagent,optional,dict"`
	Time      int64  `parquet:"time,optional,timestamp(millisecond)"`
	Model     string `parquet:"model,dict"`
	Requested string `parquet:"requested_model,optional,dict"`
	Mismatch  bool   `parquet:"model_mismatch"`
	Trace     string `parquet:"trace_id,optional"`
	index.Spent
	Responses int64  `parquet:"responses,optional"`
	Basis     string `parquet:"cost_basis,optional,dict"`
}

func newTurnRow(o index.Owner, t facts.Turn) turnRow {
	return turnRow{
		Identity{t.Key(o.Name()), rank(o, t.Rank())}, o, t.ID, t.Thread, t.Time, t.Model, t.Requested, t.Mismatch, t.Trace,
		index.Spent{Input: t.Input, Output: t.Output, CacheRead: t.CacheRead, CacheWrite: t.CacheWrite, Total: t.Total(), USD: t.USD(), AtLeast: t.AtLeast},
		t.Responses, string(t.Basis),
	}
}

type callRow struct {
	Identity
	index.Owner
	ID           string `parquet:"call_id"`
	Subagent     string `parquet:"subagent,optional,dict"`
	Time         int64  `parquet:"time,optional,timestamp(millisecond)"`
	Tool         string `parquet:"tool,dict"`
	Action       string `parquet:"action,dict"`
	Target       string `parquet:"target,optional,dict"`
	Outcome      string `parquet:"outcome,dict"`
	Category     string `parquet:"error_category,optional,dict"`
	Cause        string `parquet:"error_cause,optional,dict"`
	ExitCode     int64  `parquet:"exit_code,optional"`
	Duration     int64  `parquet:"duration_ms,optional"`
	Attempt      int64  `parquet:"attempt"`
	Headless     bool   `parquet:"headless"`
	ReportedDone bool   `parquet:"reported_done"`
	Outside      bool   `parquet:"outside"`
	Model        string `parquet:"model,optional,dict"`
	Request      string `parquet:"request_id,optional,dict"`
}

func newCallRow(o index.Owner, c facts.Call) callRow {
	return callRow{
		Identity{c.Key(o.Name()), rank(o, c.Rank())}, o, c.ID, c.Thread, c.Time, c.Tool, string(c.Action), c.Target, string(c.Outcome),
		string(c.Category), string(c.Cause), c.ExitCode, c.Duration, c.Attempt, c.Headless, c.ReportedDone, c.Outside, c.Model, c.Request,
	}
}

type commitRow struct {
	Identity
	index.CommitRow
}

func newCommitRow(c index.CommitRow) commitRow {
	return commitRow{Identity{facts.Hash(c.ID), c.Agent}, c}
}

type fileRow struct {
	Identity
	index.FileRow
}

func newFileRow(key int64, f index.FileRow) fileRow {
	// A machine that has a squashed branch knows of repeats that the others cannot see.
	return fileRow{Identity{key, f.Lines.Agent<<32 | f.Repeated}, f}
}
