package notes

import (
	"slices"

	"github.com/git-ctx/ctx/internal/store/notetree"
)

// A ledger is the tombstones in force. They are stored together in one note, so
// applying them all costs one read, however many notes there are.
type ledger struct {
	*Note
	spared    func(Record) bool
	bySession map[string][]Record // the tombstones that touch each session key
}

// ledgerID returns the object whose note is the ledger, in a repository whose
// ids look like id. Every repository has the empty tree, so git never prunes its note.
func ledgerID(id string) string { return notetree.EmptyTree(id) }

func isLedger(id string) bool { return id == ledgerID(id) }

func onlyTombstones(note *Note) *Note {
	return note.Filter(func(r Record) bool { return r.Kind == KindTombstone })
}

// ApplyLedger is for a reader other than a [Store]. Given the union of the notes
// on the empty tree, it returns the function through which every note must pass,
// so that forgotten prose stays forgotten.
func ApplyLedger(stored *Note) func(*Note) *Note { return newLedger(onlyTombstones(stored)).apply }

func newLedger(tombstones *Note) ledger {
	l := ledger{Note: tombstones, bySession: map[string][]Record{}}
	var all []Tombstone
	for _, record := range tombstones.ofKind(KindTombstone) {
		t := decodeTombstone(record)
		all = append(all, t)
		for _, key := range slices.Compact(t.SessionKeys()) {
			l.bySession[key] = append(l.bySession[key], record)
		}
	}
	l.spared = SparedBy(all)
	return l
}

// apply returns a note without the prose that must go, and with the tombstones
// that say so in its place.
func (l ledger) apply(note *Note) *Note {
	if l.Len() == 0 || !note.has(func(r Record) bool { return !l.spared(r) }) {
		return note
	}
	kept, explained := note.Filter(l.spared), map[string]bool{}
	for _, record := range note.unordered() {
		if key := record.sessionKey(); !explained[key] && !l.spared(record) {
			explained[key] = true
			for _, tombstone := range l.bySession[key] {
				kept.put(tombstone)
			}
		}
	}
	return kept
}

func (l ledger) applyToEach(notes map[string]*Note) map[string]*Note {
	for commit, note := range notes {
		notes[commit] = l.apply(note)
	}
	return notes
}
