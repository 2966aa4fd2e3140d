package index

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/audit/facts"
	"github.com/git-ctx/ctx/internal/store/archive"
)

// A job is a session whose logs have changed. One without logs is gone.
type job struct {
	name      facts.Name
	number    int64 // its row in session_rows; 0 if it is new
	dir, root string
	logs      []jobLog
	afresh    bool // what is stored of it no longer holds
}

type jobLog struct {
	agent.Log
	changed  bool
	bookmark facts.Bookmark
}

// A storedLog is a row of raw_logs, with its session's name.
type storedLog struct {
	name           string
	session        facts.Name
	size, modified int64
}

// logName tells apart even the logs that share a database. It ends with the path.
func logName(log agent.Log) string {
	return strings.Join([]string{log.Agent, log.Session, log.Thread, log.Path}, "\n")
}

// findLogs lists the user's logs, and the agents whose list may be incomplete.
func (x *Index) findLogs() (logs []agent.Log, incomplete map[string]bool) {
	logs, problems := archive.Find(x.source.Env, agent.Scope{})
	incomplete = map[string]bool{}
	for _, problem := range problems {
		incomplete[problem.Agent] = true
		x.complain(problem)
	}
	return logs, incomplete
}

// plan compares the logs with what was read of them.
func (x *Index) plan() ([]*job, error) {
	var logs []agent.Log
	var incomplete map[string]bool
	var listing sync.WaitGroup
	listing.Go(func() { logs, incomplete = x.findLogs() })
	rows, err := all(x.db, func(l *storedLog) []any { return []any{&l.name, &l.session.Agent, &l.session.ID, &l.size, &l.modified} },
		"SELECT l.name, s.agent, s.id, l.size, l.modified FROM raw_logs l JOIN session_rows s ON s.number = l.session")
	if listing.Wait(); err != nil {
		return nil, err
	}
	x.logs = logs
	missing := make(map[string]storedLog, len(rows))
	for _, row := range rows {
		missing[row.name] = row
	}
	jobs := jobs{}
	for _, log := range logs {
		stored := missing[logName(log)]
		session, changed := stored.session, stored.name == "" || stored.size != log.Size || stored.modified != log.Modified.UnixNano()
		if changed {
			session = sessionOf(log)
		}
		if session == stored.session {
			delete(missing, stored.name)
		}
		j := jobs.of(session)
		j.logs = append(j.logs, jobLog{Log: log, changed: changed})
	}
	maps.DeleteFunc(missing, func(_ string, log storedLog) bool { return incomplete[log.session.Agent] })
	jobs.lose(missing)
	return x.resume(jobs.due())
}

func sessionOf(log agent.Log) facts.Name {
	id := log.Session
	if id == "" {
		_, _ = agent.Scan(log, agent.Cursor{}, func(segment agent.Segment) bool { // the real reading reports errors
			id = segment.Session.ID
			return id == ""
		})
	}
	return facts.Name{Agent: log.Agent, ID: cmp.Or(id, filepath.Base(log.Path))}
}

type jobs map[facts.Name]*job

func (all jobs) of(session facts.Name) *job {
	if all[session] == nil {
		all[session] = &job{name: session}
	}
	return all[session]
}

// lose takes the logs that are gone. Readers skip what a fork copied only while
// the original is beside it, so a lost session's neighbours are read again.
func (all jobs) lose(missing map[string]storedLog) {
	bereaved := map[string]bool{}
	for name, log := range missing {
		j := all.of(log.session)
		if j.afresh = true; len(j.logs) == 0 {
			bereaved[filepath.Dir(name[strings.LastIndexByte(name, '\n')+1:])] = true
		}
	}
	if len(bereaved) == 0 {
		return
	}
	for _, j := range all {
		j.afresh = j.afresh || slices.ContainsFunc(j.logs, func(log jobLog) bool { return bereaved[filepath.Dir(log.Path)] })
	}
}

func (all jobs) due() (due []*job) {
	for _, j := range all {
		if j.afresh || slices.ContainsFunc(j.logs, func(log jobLog) bool { return log.changed }) {
			slices.SortFunc(j.logs, func(a, b jobLog) int { return cmp.Or(cmp.Compare(a.Thread, b.Thread), cmp.Compare(a.Path, b.Path)) })
			due = append(due, j)
		}
	}
	slices.SortFunc(due, func(a, b *job) int { return a.name.Compare(b.name) })
	return due
}

// resume gives each job what is stored of its session.
func (x *Index) resume(due []*job) ([]*job, error) {
	var sessions int
	if err := x.db.QueryRow("SELECT count(*) FROM session_rows").Scan(&sessions); err != nil || sessions == 0 {
		return due, suspect(err)
	}
	for _, j := range due {
		var name, bookmark string
		var fromNotes bool
		bookmarks := map[string]string{}
		err := each(x.db, `SELECT s.number, s.raw_dir, s.raw_root, s.from_notes, coalesce(l.name, ''), coalesce(l.bookmark, '')
			FROM session_rows s LEFT JOIN raw_logs l ON l.session = s.number WHERE s.agent = ? AND s.id = ?`,
			[]any{j.name.Agent, j.name.ID}, []any{&j.number, &j.dir, &j.root, &fromNotes, &name, &bookmark}, func() error {
				bookmarks[name] = bookmark
				return nil
			})
		if err != nil {
			return nil, err
		}
		j.afresh = j.afresh || fromNotes // its log says more
		for i, log := range j.logs {
			if stored, found := bookmarks[logName(log.Log)]; found {
				err := json.Unmarshal([]byte(stored), &j.logs[i].bookmark)
				// With no cursor, nothing would notice that the log was replaced.
				j.afresh = j.afresh || err != nil || log.changed && j.logs[i].bookmark.Cursor == agent.Cursor{}
			}
		}
	}
	return due, nil
}
