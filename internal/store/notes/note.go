package notes

import (
	"iter"
	"slices"
	"strings"
)

const (
	// Ref is where a repository's own notes are.
	Ref = "refs/notes/ctx"
	// Version is the format version that this package writes, and the highest it understands.
	Version = 1
	// MaxSize is the size in bytes of the largest note that is stored or read.
	MaxSize = 64 << 20
)

// A Note is the set of records kept for one commit. The zero value is an empty
// note, and a nil *Note reads as one.
type Note struct {
	// records is in the order of arrival, so those of a stored note need no sorting.
	records []Record
	places  map[string]int // by identity
	damaged int
	// oversized means that a stored copy was too large to read, so a write must not replace it.
	oversized bool
}

// Parse reads a note. It skips blank and damaged lines, keeps one record of each
// identity, and drops the prose that the note's tombstones name.
func Parse(data []byte) *Note {
	note := &Note{}
	note.read(int64(len(data)), strings.Lines(string(data)))
	return note
}

// read fills an empty note from size bytes of lines.
func (n *Note) read(size int64, lines iter.Seq[string]) {
	const usualLine = 700
	n.records, n.places = make([]Record, 0, size/usualLine), make(map[string]int, size/usualLine)
	for line := range lines {
		line = trimLine(line)
		if record, ok := parseRecord(line); ok {
			n.put(record)
		} else if line != "" {
			n.damaged++
		}
	}
	n.applyTombstones()
}

func trimLine(line string) string { return strings.Trim(line, " \t\r\n\ufeff") }

// Merge returns the union of notes, less the prose that a tombstone in any of
// them names.
func Merge(notes ...*Note) *Note {
	union := &Note{}
	for _, note := range notes {
		for _, record := range note.unordered() {
			union.put(record)
		}
		union.addFaults(note)
	}
	union.applyTombstones()
	return union
}

// Bytes returns the note as it is stored. The same records give the same bytes.
func (n *Note) Bytes() []byte {
	records, size := n.Records(), 0
	for _, record := range records {
		size += len(record.Line) + 1
	}
	data := make([]byte, 0, size)
	for _, record := range records {
		data = append(append(data, record.Line...), '\n')
	}
	return data
}

// Records returns the note's records in order, unknown kinds included.
func (n *Note) Records() []Record {
	records := slices.Clone(n.unordered())
	slices.SortFunc(records, compareLines)
	return records
}

// Len returns the number of records.
func (n *Note) Len() int { return len(n.unordered()) }

// Equal reports whether two notes hold the same records.
func (n *Note) Equal(other *Note) bool {
	return n.Len() == other.Len() && !n.has(func(r Record) bool { return other.get(r.identity()) != r })
}

// Damaged returns the number of lines that cannot be read: those that [Parse]
// skipped, and the claims that [Note.Files] skips.
func (n *Note) Damaged() int {
	_, damaged := n.FilesAndDamage()
	return damaged
}

func (n *Note) addFaults(of *Note) {
	if of != nil {
		n.damaged, n.oversized = n.damaged+of.damaged, n.oversized || of.oversized
	}
}

// Newer returns the number of records in a later version of the format. They
// are kept, but not understood.
func (n *Note) Newer() int {
	return n.Filter(func(r Record) bool { return r.Version > Version }).Len()
}

// Filter returns a note of the records that keep accepts.
func (n *Note) Filter(keep func(Record) bool) *Note {
	kept := &Note{}
	kept.addFaults(n)
	for _, record := range n.unordered() {
		if keep(record) {
			kept.put(record)
		}
	}
	return kept
}

func (n *Note) has(wanted func(Record) bool) bool { return slices.ContainsFunc(n.unordered(), wanted) }

func (n *Note) put(record Record) {
	if n.places == nil {
		n.places = map[string]int{}
	}
	if i, known := n.places[record.identity()]; !known {
		n.places[record.identity()], n.records = len(n.records), append(n.records, record)
	} else if record.Line > n.records[i].Line {
		n.records[i] = record
	}
}

// get returns the record of an identity, or the zero Record.
func (n *Note) get(identity string) Record {
	if n != nil {
		if i, known := n.places[identity]; known {
			return n.records[i]
		}
	}
	return Record{}
}

func (n *Note) unordered() []Record {
	if n == nil {
		return nil
	}
	return n.records
}

// ofKind returns, in order, the records of some kinds that this version understands.
func (n *Note) ofKind(kinds ...Kind) []Record {
	var records []Record
	for _, record := range n.unordered() {
		if record.is(kinds...) {
			records = append(records, record)
		}
	}
	slices.SortFunc(records, compareLines)
	return records
}

func compareLines(a, b Record) int { return strings.Compare(a.Line, b.Line) }
