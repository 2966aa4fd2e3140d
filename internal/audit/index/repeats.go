package index

import (
	"encoding/binary"
	"slices"
	"strings"
	"unicode"

	"github.com/git-ctx/ctx/internal/audit/facts"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
)

// A mark stands for a line that one call wrote to one file, in whichever commit.
type mark uint64

const (
	markSize = 8
	// worded is set if the line has a letter or a digit. Others recur by chance.
	worded mark = 1
)

// marksBySession returns the encoded marks of the lines of a file that agents wrote.
func marksBySession(file query.File) map[facts.Name][]byte {
	marks := map[facts.Name][]byte{}
	for _, line := range file.Added {
		if line.Origin != provenance.Agent {
			continue
		}
		m := mark(facts.Hash(file.Path, line.Session, line.Call, line.Text)) &^ worded
		if strings.ContainsFunc(line.Text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			m |= worded
		}
		session := facts.Name{Agent: line.Agent, ID: line.Session}
		marks[session] = binary.BigEndian.AppendUint64(marks[session], uint64(m))
	}
	return marks
}

// committed says how often each of a session's lines has been committed.
type committed map[mark]int

// add takes in a row's lines, and returns how many of them were committed before.
// Two parts of one edit may well share a few lines, so a row repeats none unless
// it repeats most of its worded ones.
func (c committed) add(marks []byte) (repeated int) {
	counts := map[mark]int{}
	for encoded := range slices.Chunk(marks[:len(marks)-len(marks)%markSize], markSize) {
		counts[mark(binary.BigEndian.Uint64(encoded))]++
	}
	balance := 0
	for m, count := range counts {
		known := min(count, c[m])
		if repeated += known; m&worded != 0 {
			balance += known - (count - known)
		}
	}
	if balance <= 0 {
		repeated = 0
	}
	for m, count := range counts {
		if repeated > 0 {
			c[m] = max(c[m], count)
		} else {
			c[m] += count
		}
	}
	return repeated
}

// countRepeats finds the lines that an earlier commit has too, as when a branch is
// kept after its squash merge, for each session whose commits have changed.
func (w *writer) countRepeats() error {
	sessions, err := all(w.tx, func(s *facts.Name) []any { return []any{&s.Agent, &s.ID} },
		"SELECT DISTINCT agent, session_id FROM file_rows WHERE repeated IS NULL")
	for _, session := range sessions {
		w.countRepeatsOf(session)
	}
	return err
}

func (w *writer) countRepeatsOf(session facts.Name) {
	type row struct {
		number, key int64
		marks       []byte
	}
	rows, err := all(w.tx, func(r *row) []any { return []any{&r.number, &r.key, &r.marks} },
		"SELECT rowid, key, raw_marks FROM file_rows WHERE agent = ? AND session_id = ? AND agent_lines > 0 ORDER BY time, agent_lines DESC, key",
		session.Agent, session.ID)
	w.check(err)
	before, byKey := committed{}, map[int64]int{}
	for _, r := range rows {
		// Rows with one key count once as it is, so they do not repeat each other.
		if _, isCopy := byKey[r.key]; !isCopy {
			byKey[r.key] = before.add(r.marks)
		}
		w.exec("UPDATE file_rows SET repeated = min(?, agent_lines) WHERE rowid = ?", byKey[r.key], r.number)
	}
}
