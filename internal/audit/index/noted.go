package index

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/audit/facts"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/store/notes"
)

// A noteReading brings the sessions that are known only from one repository's notes
// up to date. A session that has a log, live or archived, is never taken from notes.
type noteReading struct {
	w       *writer
	at      place
	project *project
	blobs   map[string][]string // by commit
	logged  map[facts.Name]bool
	due     map[facts.Name]*facts.Noted
}

// A mention is a row of session_notes.
type mention struct {
	commit, note string
	session      facts.Name
	stored       bool // the session has a row
}

func (w *writer) storeNotedSessions(ctx context.Context, at place, all *projects, blobs map[string][]string) error {
	r := noteReading{w, at, all.open(ctx, at), blobs, map[facts.Name]bool{}, map[facts.Name]*facts.Noted{}}
	changed, kept := r.compare()
	if err := r.read(ctx, changed, true); err != nil {
		return err
	}
	var others []string
	for _, m := range kept {
		if r.due[m.session] != nil {
			others = append(others, m.commit)
		}
	}
	slices.Sort(others)
	if err := r.read(ctx, slices.Compact(others), false); err != nil || len(r.due) == 0 {
		return err
	}
	for _, name := range slices.SortedFunc(maps.Keys(r.due), facts.Name.Compare) {
		r.store(name, all.isForgotten(name))
	}
	w.settle()
	return nil
}

// compare returns the commits whose note is new or has changed, and the mentions that still hold.
func (r *noteReading) compare() (changed []string, kept []mention) {
	logged, err := all(r.w.tx, func(n *facts.Name) []any { return []any{&n.Agent, &n.ID} }, "SELECT agent, id FROM session_rows WHERE NOT from_notes")
	r.w.check(err)
	for _, name := range logged {
		r.logged[name] = true
	}
	mentions, err := all(r.w.tx, func(m *mention) []any { return []any{&m.commit, &m.note, &m.session.Agent, &m.session.ID, &m.stored} },
		`SELECT n.commit_id, n.note, n.agent, n.session_id, s.number IS NOT NULL FROM session_notes n
		LEFT JOIN session_rows s ON s.agent = n.agent AND s.id = n.session_id WHERE n.raw_root = ?`, r.at.root)
	r.w.check(err)
	unread := maps.Clone(r.blobs)
	for _, m := range mentions {
		holds := m.note == strings.Join(r.blobs[m.commit], " ")
		if holds {
			delete(unread, m.commit)
			kept = append(kept, m)
		} else {
			r.w.exec("DELETE FROM session_notes WHERE raw_root = ? AND commit_id = ?", r.at.root, m.commit)
		}
		if !holds || !m.stored {
			r.makeDue(m.session)
		}
	}
	return slices.Sorted(maps.Keys(unread)), kept
}

func (r *noteReading) makeDue(name facts.Name) {
	if name.ID != "" && !r.logged[name] && r.due[name] == nil {
		r.due[name] = &facts.Noted{}
	}
}

// read gathers the due sessions' parts in some notes. All those in a changed note are due.
func (r *noteReading) read(ctx context.Context, commits []string, changed bool) error {
	clean := r.project.cleaner()
	for ids := range slices.Chunk(commits, commitBatch) {
		found, err := notes.In(r.project.repo).Read(ctx, ids...)
		if err != nil {
			return err
		}
		present, err := r.project.repo.CommitsByID(ctx, ids)
		if err != nil {
			return err
		}
		byID := map[string]git.Commit{}
		for _, commit := range present {
			byID[commit.ID] = commit
		}
		for _, id := range ids {
			author, sessions := byID[id].Author, found[id].Sessions()
			if len(sessions) == 0 {
				sessions = []provenance.Session{{}} // so that the note is not read again
			}
			for _, session := range sessions {
				name := facts.Name{Agent: session.Agent, ID: session.ID}
				if changed {
					r.w.exec("INSERT INTO session_notes VALUES "+placeholders(7),
						r.at.root, id, strings.Join(r.blobs[id], " "), name.Agent, name.ID, clean(author.Name), author.When.UnixMilli())
					r.makeDue(name)
				}
				if parts := r.due[name]; parts != nil {
					parts.Add(session, author.When)
				}
			}
		}
	}
	return nil
}

func (r *noteReading) store(name facts.Name, forgotten bool) {
	parts := r.due[name]
	result := reading{job: &job{name: name, dir: r.at.root, afresh: true}, place: r.at, fromNotes: parts.Len() > 0, headless: parts.Headless}
	numbers, err := all(r.w.tx, itself[int64], "SELECT number FROM session_rows WHERE agent = ? AND id = ?", name.Agent, name.ID)
	if r.w.check(err); len(numbers) > 0 {
		result.number = numbers[0]
	}
	result.Rows = parts.Rows(r.project.prices)
	result.redact(r.project, forgotten)
	r.w.storeSession(result)
}

// authorOf is the author of the first commit whose note has the session s.
const authorOf = `coalesce((SELECT author FROM session_notes n WHERE n.agent = s.agent AND n.session_id = s.id AND author <> '' ORDER BY time LIMIT 1), '')`
