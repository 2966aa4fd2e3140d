package index

import (
	"database/sql"
	"math"
	"path/filepath"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/audit/facts"
)

// A Filter chooses rows. The zero value takes them all.
type Filter struct {
	// Here keeps the sessions that worked in the source's repository, or wrote lines of it.
	Here bool
	// Dirs keeps the sessions that started in one of these absolute folders, or below.
	Dirs   []string
	Agents []string
	// Rows count from Since, and up to but not including Until. With either,
	// rows that have no time are left out.
	Since, Until time.Time
}

// span returns the filter's times as stored.
func (f Filter) span() (since, until int64) {
	since, until = 0, math.MaxInt64
	if !f.Since.IsZero() || !f.Until.IsZero() {
		since = max(f.Since.UnixMilli(), 1)
	}
	if !f.Until.IsZero() {
		until = f.Until.UnixMilli()
	}
	return since, until
}

// A Session is the part of a session that a filter takes.
type Session struct {
	facts.Name
	Project   string
	FromNotes bool // it has no log here
	facts.Digest
	Lines []DayLines // that it wrote and that were committed
}

// DayLines are the lines committed on one day.
type DayLines struct{ Day, Lines int64 }

// Skipped says what could not be read.
type Skipped struct {
	Records  int      `json:"records"`          // damaged ones
	Logs     int      `json:"logs"`             // that could not be read to their end
	Problems []string `json:"problems"`         // the first few with those logs, and with listing logs and reading notes
	Slimmed  int      `json:"slimmed_sessions"` // known only from notes, which leave steps out
}

// A candidate is a row of session_rows.
type candidate struct {
	Session
	number    int64
	dir, root string
	span      timeSpan
}

// Select returns the sessions that have a turn or a call within the filter.
func (x *Index) Select(filter Filter) ([]Session, Skipped, error) {
	candidates, err := x.candidates(filter)
	if err != nil {
		return nil, Skipped{}, err
	}
	lines, err := x.committedLines(filter)
	if err != nil {
		return nil, Skipped{}, err
	}
	sessions := make([]Session, 0, len(candidates))
	for _, c := range candidates {
		if c.Digest, err = x.within(filter, c); err != nil {
			return nil, Skipped{}, err
		}
		if c.Lines = lines[c.Name]; len(c.Turns)+len(c.Calls) > 0 {
			sessions = append(sessions, c.Session)
		}
	}
	skipped, err := x.skipped(filter, candidates)
	for _, session := range sessions {
		if session.FromNotes {
			skipped.Slimmed++
		}
	}
	return sessions, skipped, err
}

// candidates returns the sessions that the filter takes, whatever their time.
func (x *Index) candidates(filter Filter) (found []candidate, err error) {
	takes, err := x.matcher(filter)
	if err != nil {
		return nil, err
	}
	var c candidate
	var digest sql.RawBytes
	err = each(x.db, "SELECT number, agent, id, project, raw_dir, raw_root, started, ended, undated, from_notes, digest FROM session_rows", nil,
		[]any{&c.number, &c.Agent, &c.ID, &c.Project, &c.dir, &c.root, &c.span.first, &c.span.last, &c.span.undated, &c.FromNotes, &digest}, func() (err error) {
			if takes(c.Name, c.dir, c.root) {
				c.Digest, err = facts.ParseDigest(digest)
				found = append(found, c)
			}
			return suspect(err)
		})
	return found, err
}

// matcher returns a test of everything in a filter but its times.
func (x *Index) matcher(filter Filter) (func(session facts.Name, dir, root string) bool, error) {
	var dirs []string
	for _, dir := range filter.Dirs {
		dirs = append(dirs, filepath.ToSlash(dir), filepath.ToSlash(resolve(dir)))
	}
	authors := map[facts.Name]bool{}
	if filter.Here {
		dirs = append(dirs, x.here().root)
		var author facts.Name
		err := each(x.db, `SELECT agent, session_id FROM file_rows WHERE raw_root = ?1 AND agent <> ''
			UNION SELECT agent, session_id FROM session_notes WHERE raw_root = ?1 AND agent <> ''`, []any{x.here().root},
			[]any{&author.Agent, &author.ID}, func() error {
				authors[author] = true
				return nil
			})
		if err != nil {
			return nil, err
		}
	}
	return func(session facts.Name, dir, root string) bool {
		if len(filter.Agents) > 0 && session.Agent != "" && !slices.Contains(filter.Agents, session.Agent) {
			return false
		}
		return len(dirs) == 0 || authors[session] ||
			slices.ContainsFunc(dirs, func(wanted string) bool { return facts.Within(dir, wanted) || facts.Within(root, wanted) })
	}, nil
}

// within goes back to the rows only for a session that the filter's times cut through.
func (x *Index) within(filter Filter, c candidate) (facts.Digest, error) {
	since, until := filter.span()
	switch {
	case c.span.last < since || c.span.first >= until:
		return facts.Digest{}, nil
	case since == 0 || since <= c.span.first && c.span.last < until && !c.span.undated:
		return c.Digest, nil
	}
	rows, err := loadRows(x.db, c.number, "NOT copy AND time >= ? AND time < ?", since, until)
	return rows.Digest(), err
}

func (x *Index) committedLines(filter Filter) (map[facts.Name][]DayLines, error) {
	since, until := filter.span()
	lines := map[facts.Name][]DayLines{}
	var session facts.Name
	var day DayLines
	err := each(x.db, `SELECT agent, session_id, time / ?, sum(lines) FROM (
			SELECT agent, session_id, time, max(agent_lines - repeated) AS lines FROM file_rows
			WHERE agent_lines > repeated AND time >= ? AND time < ? GROUP BY key
		) GROUP BY 1, 2, 3`,
		[]any{facts.DayLength, since, until}, []any{&session.Agent, &session.ID, &day.Day, &day.Lines}, func() error {
			lines[session] = append(lines[session], day)
			return nil
		})
	return lines, err
}

// skipped also counts a log too damaged to say which project it is of.
func (x *Index) skipped(filter Filter, candidates []candidate) (Skipped, error) {
	const maxProblems = 5
	taken := make(map[int64]bool, len(candidates))
	for _, c := range candidates {
		taken[c.number] = true
	}
	skipped := Skipped{Problems: append([]string{}, x.problems...)}
	var c candidate
	var damaged int
	var problem string
	err := each(x.db, `SELECT s.number, s.agent, s.raw_dir, l.damaged, l.problem FROM raw_logs l JOIN session_rows s ON s.number = l.session
		WHERE l.damaged > 0 OR l.problem <> '' ORDER BY l.problem`, nil, []any{&c.number, &c.Agent, &c.dir, &damaged, &problem}, func() error {
		if taken[c.number] || c.dir == "" && (len(filter.Agents) == 0 || slices.Contains(filter.Agents, c.Agent)) {
			if skipped.Records += damaged; problem != "" {
				skipped.Logs++
				skipped.Problems = append(skipped.Problems, problem)
			}
		}
		return nil
	})
	skipped.Problems = skipped.Problems[:min(len(skipped.Problems), maxProblems)]
	return skipped, err
}
