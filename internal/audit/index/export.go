package index

import (
	"github.com/git-ctx/ctx/internal/audit/facts"
)

// These rows are those of the Parquet export. Their columns are those of ctx sql,
// and an optional one is null where its value is zero.

// An Owner is the session that a row counts for.
type Owner struct {
	Agent   string `parquet:"agent,dict"`
	Session string `parquet:"session_id,dict"`
	Project string `parquet:"project,dict"`
	// Size is the session's number of turns and calls. Of two machines' views of
	// a session, the larger is the later.
	Size      int64  `parquet:"session_size"`
	Author    string `parquet:"author,optional,dict"`
	FromNotes bool   `parquet:"from_notes"`
}

// Name returns the session's.
func (o Owner) Name() facts.Name { return facts.Name{Agent: o.Agent, ID: o.Session} }

// Spent is the columns of tokens and money.
type Spent struct {
	Input      int64   `parquet:"input_tokens"`
	Output     int64   `parquet:"output_tokens"`
	CacheRead  int64   `parquet:"cache_read_tokens"`
	CacheWrite int64   `parquet:"cache_write_tokens"`
	Total      int64   `parquet:"total_tokens"`
	USD        float64 `parquet:"cost_usd,optional"`
	AtLeast    bool    `parquet:"cost_at_least"`
}

// A SessionRow is a session's totals.
type SessionRow struct {
	Owner
	Headless  bool  `parquet:"headless"`
	Started   int64 `parquet:"started,optional,timestamp(millisecond)"`
	Ended     int64 `parquet:"ended,optional,timestamp(millisecond)"`
	Duration  int64 `parquet:"duration_ms"`
	Turns     int64 `parquet:"turns"`
	ToolCalls int64 `parquet:"tool_calls"`
	Errors    int64 `parquet:"errors"`
	Spent
}

// Lines counts added lines, and those of each origin that is credited.
type Lines struct {
	Added   int64 `parquet:"added_lines"`
	Agent   int64 `parquet:"agent_lines"`
	Edited  int64 `parquet:"edited_lines"`
	Command int64 `parquet:"command_lines"`
}

// A CommitRow is a commit that has a note.
type CommitRow struct {
	Project string `parquet:"project,dict"`
	ID      string `parquet:"commit_id"`
	Time    int64  `parquet:"time,timestamp(millisecond)"`
	Removed int64  `parquet:"removed_lines"`
	Lines
}

// A FileRow is what one session, or none, added to a file in a commit.
type FileRow struct {
	Project string `parquet:"project,dict"`
	Commit  string `parquet:"commit_id,dict"`
	Time    int64  `parquet:"time,timestamp(millisecond)"`
	Path    string `parquet:"path,optional"`
	Agent   string `parquet:"agent,optional,dict"`
	Session string `parquet:"session_id,optional,dict"`
	Lines
	Repeated int64  `parquet:"repeated_lines"` // agent lines that an earlier commit has too
	Model    string `parquet:"model,optional,dict"`
	Request  string `parquet:"request_id,optional,dict"`
	Author   string `parquet:"author,optional,dict"`
}

// A Visitor is given whole tables, one after the other, each in order of time.
type Visitor struct {
	Session func(SessionRow) error
	Turn    func(Owner, facts.Turn) error
	Call    func(Owner, facts.Call) error
	Commit  func(CommitRow) error
	File    func(key int64, file FileRow) error // copies of a commit have the same keys
}

// Visit shows a visitor the rows that a filter takes. Sessions come with their whole totals.
func (x *Index) Visit(filter Filter, v Visitor) error {
	takes, err := x.matcher(filter)
	if err != nil {
		return err
	}
	since, until := filter.span()
	span := []any{since, until}
	owners := map[int64]Owner{}
	var s SessionRow
	var number int64
	var dir, root string
	err = each(x.db, `SELECT number, raw_dir, raw_root, agent, id, project, turns + tool_calls AS size, headless, started, ended,
		turns, tool_calls, errors, input, output, cache_read, cache_write, coalesce(usd, 0), at_least, from_notes, `+authorOf+`
		FROM session_rows s WHERE size > 0 AND ended >= ? AND started < ? ORDER BY started`,
		span, []any{
			&number, &dir, &root, &s.Agent, &s.Session, &s.Project, &s.Size, &s.Headless, &s.Started, &s.Ended,
			&s.Turns, &s.ToolCalls, &s.Errors, &s.Input, &s.Output, &s.CacheRead, &s.CacheWrite, &s.USD, &s.AtLeast, &s.FromNotes, &s.Author,
		}, func() error {
			if !takes(s.Name(), dir, root) {
				return nil
			}
			owners[number], s.Duration, s.Total = s.Owner, s.Ended-s.Started, s.Input+s.Output+s.CacheRead+s.CacheWrite
			return v.Session(s)
		})
	if err == nil {
		err = turnTable.visit(x.db, owners, span, v.Turn)
	}
	if err == nil {
		err = callTable.visit(x.db, owners, span, v.Call)
	}
	if err == nil {
		err = x.visitCommits(takes, span, v)
	}
	return err
}

func (t table[Row]) visit(q querier, owners map[int64]Owner, span []any, visit func(Owner, Row) error) error {
	var row Row
	var session int64
	return each(q, "SELECT "+t.columns+", session FROM "+t.name+" WHERE NOT copy AND time >= ? AND time < ? ORDER BY time",
		span, append(t.targets(&row), &session), func() error {
			if owner, taken := owners[session]; taken {
				return visit(owner, row)
			}
			return nil
		})
}

func (x *Index) visitCommits(takes func(session facts.Name, dir, root string) bool, span []any, v Visitor) error {
	const within = " WHERE time >= ? AND time < ? ORDER BY time"
	var root string
	var c CommitRow
	err := each(x.db, "SELECT raw_root, project, id, time, removed, added, agent_lines, edited_lines, command_lines FROM commit_rows"+within,
		span, []any{&root, &c.Project, &c.ID, &c.Time, &c.Removed, &c.Added, &c.Agent, &c.Edited, &c.Command}, func() error {
			if takes(facts.Name{}, "", root) {
				return v.Commit(c)
			}
			return nil
		})
	if err != nil {
		return err
	}
	var f FileRow
	var key int64
	return each(x.db, "SELECT raw_root, project, commit_id, path, key, time, agent, session_id, added, agent_lines, edited_lines, command_lines, repeated, model, request, author FROM file_rows"+within,
		span, []any{&root, &f.Project, &f.Commit, &f.Path, &key, &f.Time, &f.Agent, &f.Session, &f.Added, &f.Lines.Agent, &f.Edited, &f.Command, &f.Repeated, &f.Model, &f.Request, &f.Author}, func() error {
			if takes(facts.Name{Agent: f.Agent, ID: f.Session}, "", root) {
				return v.File(key, f)
			}
			return nil
		})
}
