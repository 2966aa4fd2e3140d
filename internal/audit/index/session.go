package index

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/git-ctx/ctx/internal/audit/facts"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/provenance/cost"
)

func (w *writer) storeSession(r reading) {
	rows := r.Rows
	if r.number != 0 {
		if !r.afresh {
			stored, err := loadRows(w.tx, r.number, "true")
			w.check(err)
			rows = stored.Merge(rows)
		}
		w.clearSession(r.number, r.afresh)
	}
	if len(r.logs) == 0 && !r.fromNotes {
		return
	}
	if r.number == 0 || r.afresh {
		_, r.number = w.exec("INSERT INTO session_rows (agent, id, project, headless, raw_dir, raw_root, from_notes) VALUES "+placeholders(7),
			r.name.Agent, r.name.ID, r.project, r.headless, r.dir, r.place.root, r.fromNotes)
	} else {
		w.exec("UPDATE session_rows SET project = ?, headless = headless OR ?, raw_dir = ?, raw_root = ?, digest = NULL WHERE number = ?",
			r.project, r.headless, r.dir, r.place.root, r.number)
	}
	rows.Charge(r.charges)
	w.addProject(r.place, r.rules)
	w.storeLogs(r)
	sharesTurns, sharesCalls := insert(w, turnTable, r.job, rows.Turns), insert(w, callTable, r.job, rows.Calls)
	if !sharesTurns && !sharesCalls {
		w.summarise(r.number, rows)
	}
}

// clearSession deletes a session's turns and calls, or all trace of it.
func (w *writer) clearSession(number int64, wholly bool) {
	w.exec("DELETE FROM turn_rows WHERE session = ?", number)
	w.exec("DELETE FROM call_rows WHERE session = ?", number)
	if wholly {
		w.exec("DELETE FROM raw_logs WHERE session = ?", number)
		w.exec("DELETE FROM session_rows WHERE number = ?", number)
	}
}

func (w *writer) storeLogs(r reading) {
	for _, log := range r.read {
		bookmark, err := json.Marshal(log.bookmark)
		w.check(err)
		w.exec("INSERT OR REPLACE INTO raw_logs VALUES "+placeholders(7),
			logName(log.Log), r.number, log.Size, log.Modified.UnixNano(), log.damaged, log.problem, string(bookmark))
	}
}

// summarise stores the totals and the digest of the rows that count for a session.
func (w *writer) summarise(number int64, rows facts.Rows) {
	var span timeSpan
	var tokens provenance.Tokens
	var spent cost.Sum
	failures := 0
	for _, turn := range rows.Turns {
		span.add(turn.Time)
		tokens = tokens.Add(turn.Tokens)
		spent.Add(turn.Price)
	}
	for _, call := range rows.Calls {
		if span.add(call.Time); call.Outcome == provenance.Failed {
			failures++
		}
	}
	w.exec(`UPDATE session_rows SET (started, ended, undated, turns, tool_calls, errors, input, output, cache_read, cache_write, usd, at_least, digest) = `+
		placeholders(13)+" WHERE number = ?",
		span.first, span.last, span.undated, len(rows.Turns), len(rows.Calls), failures,
		tokens.Input, tokens.Output, tokens.CacheRead, tokens.CacheWrite, spent.Amount().USD, spent.Amount().AtLeast, rows.Digest().Bytes(), number)
}

type timeSpan struct {
	first, last int64
	undated     bool // some rows have no time
}

func (s *timeSpan) add(time int64) {
	if time == 0 {
		s.undated = true
		return
	}
	s.first, s.last = min(cmp.Or(s.first, time), time), max(s.last, time)
}

// betterCopy holds if another session has a copy of the row r that should count
// in its place: one that is more complete, or else in the session of lower id.
// The rule does not depend on the order of reading, so every machine agrees.
const betterCopy = `EXISTS (SELECT 1 FROM TABLE o WHERE o.copy = 1 AND o.key = r.key AND (o.rank > r.rank OR o.rank = r.rank AND
	(SELECT id FROM session_rows WHERE number = o.session) < (SELECT id FROM session_rows WHERE number = r.session)))`

// settle makes the best copy of each row the one that counts, and then
// summarises the sessions whose rows have changed hands.
func (w *writer) settle() {
	const demote = `UPDATE TABLE AS r SET copy = 1 WHERE copy = 0 AND key IN (SELECT key FROM TABLE WHERE copy = 1) AND ` + betterCopy
	const promote = `UPDATE OR IGNORE TABLE AS r SET copy = 0 WHERE copy = 1
		AND NOT EXISTS (SELECT 1 FROM TABLE WHERE copy = 0 AND key = r.key) AND NOT ` + betterCopy
	stale := map[int64]bool{}
	note := func(query string) {
		sessions, err := all(w.tx, itself[int64], query)
		w.check(err)
		for _, number := range sessions {
			stale[number] = true
		}
	}
	for _, name := range []string{turnTable.name, callTable.name} {
		note(strings.ReplaceAll(demote, "TABLE", name) + " RETURNING session")
		note(strings.ReplaceAll(promote, "TABLE", name) + " RETURNING session")
	}
	note("SELECT number FROM session_rows WHERE digest IS NULL")
	for number := range stale {
		rows, err := loadRows(w.tx, number, "NOT copy")
		w.check(err)
		w.summarise(number, rows)
	}
}
