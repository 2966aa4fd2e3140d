package warehouse

import (
	"github.com/git-ctx/ctx/internal/audit/facts"
	"github.com/git-ctx/ctx/internal/audit/index"
	"github.com/git-ctx/ctx/internal/provenance"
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

// An Owner is a row's session.
type Owner struct {
	Agent     string `parquet:"agent,dict"`
	Session   string `parquet:"session_id,dict"`
	Project   string `parquet:"project,dict"`
	Size      int64  `parquet:"session_size"`
	Author    string `parquet:"author,optional,dict"`
	FromNotes bool   `parquet:"from_notes"`
}

func newOwner(o index.Owner) Owner {
	return Owner{o.Agent, o.ID, o.Project, o.Size, o.Author, o.FromNotes}
}

// rank puts any row from a log above its copy from a note.
func rank(o index.Owner, completeness int64) int64 {
	const belowAnyLog = -1 << 40
	if o.FromNotes {
		return belowAnyLog + completeness
	}
	return completeness
}

func (o Owner) keyOf(id string, time int64) int64 {
	return facts.Event{ID: id, Time: time}.Key(facts.Name{Agent: o.Agent, ID: o.Session})
}

// Earlier versions made keys from ids that notes do not have.
func (r *turnRow) rekey() { r.Key = r.keyOf(r.ID, r.Time) }
func (r *callRow) rekey() { r.Key = r.keyOf(r.ID, r.Time) }

// Tokens are the token columns.
type Tokens struct {
	Input      int64 `parquet:"input_tokens"`
	Output     int64 `parquet:"output_tokens"`
	CacheRead  int64 `parquet:"cache_read_tokens"`
	CacheWrite int64 `parquet:"cache_write_tokens"`
	Total      int64 `parquet:"total_tokens"`
}

func newTokens(t provenance.Tokens) Tokens {
	return Tokens{t.Input, t.Output, t.CacheRead, t.CacheWrite, t.Total()}
}

// Cost is the columns of money.
type Cost struct {
	USD     float64 `parquet:"cost_usd,optional"`
	AtLeast bool    `parquet:"cost_at_least"`
}

// Lines are the columns that count added lines.
type Lines struct {
	Added   int64 `parquet:"added_lines"`
	Agent   int64 `parquet:"agent_lines"`
	Edited  int64 `parquet:"edited_lines"`
	Command int64 `parquet:"command_lines"`
}

type sessionRow struct {
	Identity
	Owner
	Headless  bool  `parquet:"headless"`
	Started   int64 `parquet:"started,optional,timestamp(millisecond)"`
	Ended     int64 `parquet:"ended,optional,timestamp(millisecond)"`
	Duration  int64 `parquet:"duration_ms"`
	Turns     int64 `parquet:"turns"`
	ToolCalls int64 `parquet:"tool_calls"`
	Errors    int64 `parquet:"errors"`
	Tokens
	Cost
}

func newSessionRow(s index.SessionRow) sessionRow {
	return sessionRow{
		Identity{facts.Hash(s.Agent, s.ID), rank(s.Owner, s.Size)}, newOwner(s.Owner), s.Headless, s.Started, s.Ended, s.Ended - s.Started, s.Turns, s.ToolCalls, s.Errors,
		newTokens(provenance.Tokens{Input: s.Input, Output: s.Output, CacheRead: s.CacheRead, CacheWrite: s.CacheWrite}), Cost{s.USD, s.AtLeast},
	}
}

type turnRow struct {
	Identity
	Owner
	ID        string `parquet:"turn_id"`
	Subagent  string `parquet:"subagent,optional,dict"`
	Time      int64  `parquet:"time,optional,timestamp(millisecond)"`
	Model     string `parquet:"model,dict"`
	Requested string `parquet:"requested_model,optional,dict"`
	Mismatch  bool   `parquet:"model_mismatch"`
	Trace     string `parquet:"trace_id,optional"`
	Tokens
	Responses int64 `parquet:"responses,optional"`
	Cost
	Basis string `parquet:"cost_basis,optional,dict"`
}

func newTurnRow(o index.Owner, t facts.Turn) turnRow {
	return turnRow{
		Identity{t.Key(o.Name), rank(o, t.Rank())}, newOwner(o), t.ID, t.Thread, t.Time, t.Model, t.Requested, t.Mismatch, t.Trace, newTokens(t.Tokens),
		t.Responses, Cost{t.USD(), t.AtLeast}, string(t.Basis),
	}
}

type callRow struct {
	Identity
	Owner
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
		Identity{c.Key(o.Name), rank(o, c.Rank())}, newOwner(o), c.ID, c.Thread, c.Time, c.Tool, string(c.Action), c.Target, string(c.Outcome),
		string(c.Category), string(c.Cause), c.ExitCode, c.Duration, c.Attempt, c.Headless, c.ReportedDone, c.Outside, c.Model, c.Request,
	}
}

type commitRow struct {
	Identity
	Project string `parquet:"project,dict"`
	ID      string `parquet:"commit_id"`
	Time    int64  `parquet:"time,timestamp(millisecond)"`
	Removed int64  `parquet:"removed_lines"`
	Lines
}

func newCommitRow(c index.CommitRow) commitRow {
	return commitRow{Identity{facts.Hash(c.ID), c.Agent}, c.Project, c.ID, c.Time, c.Removed, Lines(c.Lines)}
}

type fileRow struct {
	Identity
	Project string `parquet:"project,dict"`
	Commit  string `parquet:"commit_id,dict"`
	Time    int64  `parquet:"time,timestamp(millisecond)"`
	Path    string `parquet:"path,optional"`
	Agent   string `parquet:"agent,optional,dict"`
	Session string `parquet:"session_id,optional,dict"`
	Lines
	Repeated int64  `parquet:"repeated_lines"`
	Model    string `parquet:"model,optional,dict"`
	Request  string `parquet:"request_id,optional,dict"`
	Author   string `parquet:"author,optional,dict"`
}

func newFileRow(f index.FileRow) fileRow {
	// A machine that has a squashed branch knows of repeats that the others cannot see.
	rank := f.Agent<<32 | f.Repeated
	return fileRow{Identity{f.Key, rank}, f.Project, f.Commit, f.Time, f.Path, f.Session.Agent, f.Session.ID, Lines(f.Lines), f.Repeated, f.Model, f.Request, f.Author}
}
