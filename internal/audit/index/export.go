package index

import (
	"github.com/git-ctx/ctx/internal/audit/facts"
)

// An Owner is the session that a row counts for.
type Owner struct {
	facts.Name
	Project, Author string
	FromNotes       bool
	// Size is the session's number of turns and calls. Of two machines' views of
	// a session, the larger is the later.
	Size int64
}

// A SessionRow is a session's totals.
type SessionRow struct {
	Owner
	Headless                                                       bool
	Started, Ended                                                 int64
	Turns, ToolCalls, Errors, Input, Output, CacheRead, CacheWrite int64
	USD                                                            float64
	AtLeast                                                        bool
}

// Lines counts added lines, and those of each origin that is credited.
type Lines struct{ Added, Agent, Edited, Command int64 }

// A CommitRow is a commit that has a note.
type CommitRow struct {
	Project, ID   string
	Time, Removed int64
	Lines
}

// A FileRow is what one session, or none, added to a file in a commit.
type FileRow struct {
	Project, Commit, Path  string
	Model, Request, Author string
	Key, Time              int64 // copies of a commit have the same keys
	Session                facts.Name
	Repeated               int64 // agent lines that an earlier commit has too
	Lines
}

// A Visitor is given whole tables, one after the other, each in order of time.
type Visitor struct {
	Session func(SessionRow) error
	Turn    func(Owner, facts.Turn) error
	Call    func(Owner, facts.Call) error
	Commit  func(CommitRow) error
	File    func(FileRow) error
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
			&number, &dir, &root, &s.Agent, &s.ID, &s.Project, &s.Size, &s.Headless, &s.Started, &s.Ended,
			&s.Turns, &s.ToolCalls, &s.Errors, &s.Input, &s.Output, &s.CacheRead, &s.CacheWrite, &s.USD, &s.AtLeast, &s.FromNotes, &s.Author,
		}, func() error {
			if !takes(s.Name, dir, root) {
				return nil
			}
			owners[number] = s.Owner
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
	return each(x.db, "SELECT raw_root, project, commit_id, path, key, time, agent, session_id, added, agent_lines, edited_lines, command_lines, repeated, model, request, author FROM file_rows"+within,
		span, []any{&root, &f.Project, &f.Commit, &f.Path, &f.Key, &f.Time, &f.Session.Agent, &f.Session.ID, &f.Added, &f.Agent, &f.Edited, &f.Command, &f.Repeated, &f.Model, &f.Request, &f.Author}, func() error {
			if takes(f.Session, "", root) {
				return v.File(f)
			}
			return nil
		})
}
