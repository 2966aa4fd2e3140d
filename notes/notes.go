package notes

import (
	core "github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/provenance"
)

// Ref is where a repository's own notes are.
const Ref = core.Ref

// A Note is the set of records kept for one commit. The zero value is an empty
// note, and a nil *Note reads as one.
type Note core.Note

func (n *Note) core() *core.Note { return (*core.Note)(n) }

// A Tombstone names prose that must be dropped wherever it turns up. It never
// removes attribution. Agent and Session name all of a session's prose or, if
// Before is set, the part from before that time. Records holds the ids of single records.
type Tombstone = core.Tombstone

// Parse reads a note. It skips damaged lines, keeps the records that it does not
// understand, and drops the prose that the note's tombstones name.
func Parse(data []byte) *Note { return (*Note)(core.Parse(data)) }

// Merge returns the union of notes, less the prose that a tombstone in any of them names.
func Merge(notes ...*Note) *Note {
	parts := make([]*core.Note, len(notes))
	for i, note := range notes {
		parts[i] = note.core()
	}
	return (*Note)(core.Merge(parts...))
}

// Bytes returns the note as it is stored. The same records give the same bytes.
func (n *Note) Bytes() []byte { return n.core().Bytes() }

// Sessions returns the sessions behind the commit, earliest first. One whose
// prose was forgotten or not shared has no steps.
func (n *Note) Sessions() []provenance.Session { return n.core().Sessions() }

// Files returns the note's claims, for [provenance.Resolve].
func (n *Note) Files() []provenance.Claim { return n.core().Files() }

// Damaged returns the number of lines that could not be read.
func (n *Note) Damaged() int { return n.core().Damaged() }

// AddSession adds a session as it is given, so pass it through [provenance.Slim] first.
func (n *Note) AddSession(session provenance.Session) { n.core().AddSession(session) }

// AddFile adds a claim on a file.
func (n *Note) AddFile(claim provenance.Claim) { n.core().AddFile(claim) }

// AddTombstone adds tombstones, and drops the prose that they name.
func (n *Note) AddTombstone(tombstones ...Tombstone) { n.core().AddTombstone(tombstones...) }
