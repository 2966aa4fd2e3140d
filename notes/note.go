package notes

import (
	"bytes"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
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
	records map[string]Record // by identity
	damaged int
	// oversized means that a stored copy was too large to read, so a write must not replace it.
	oversized bool
}

// Parse reads a note. It skips blank and damaged lines, keeps one record of each
// identity, and drops the prose that the note's tombstones name.
func Parse(data []byte) *Note {
	const partSize = 1 << 20 // a large note is read on every processor
	if len(data) <= partSize {
		note := parseLines(data)
		note.applyTombstones()
		return note
	}
	parts := make([]*Note, len(data)/partSize+1)
	var group sync.WaitGroup
	for i := range parts {
		end := min(partSize, len(data))
		rest, _, found := bytes.Cut(data[end:], []byte("\n"))
		if end += len(rest); found {
			end++
		}
		part := data[:end]
		group.Go(func() { parts[i] = parseLines(part) })
		data = data[end:]
	}
	group.Wait()
	return Merge(parts...)
}

func parseLines(data []byte) *Note {
	note := &Note{}
	for line := range lines(data) {
		if record, ok := parseRecord(line); ok {
			note.put(record)
		} else {
			note.damaged++
		}
	}
	return note
}

// lines yields the lines that are not blank.
func lines(data []byte) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(string(data)) {
			if line = strings.Trim(line, " \t\r\n\ufeff"); line != "" && !yield(line) {
				return
			}
		}
	}
}

// Merge returns the union of notes, less the prose that a tombstone in any of
// them names.
func Merge(notes ...*Note) *Note {
	union := &Note{}
	for _, note := range notes {
		for record := range note.unordered() {
			union.put(record)
		}
		union.damaged += note.Damaged()
		union.oversized = union.oversized || note != nil && note.oversized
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
	return slices.SortedFunc(n.unordered(), compareLines)
}

// Len returns the number of records.
func (n *Note) Len() int {
	if n == nil {
		return 0
	}
	return len(n.records)
}

// Equal reports whether two notes hold the same records.
func (n *Note) Equal(other *Note) bool {
	return n.Len() == other.Len() && (n.Len() == 0 || maps.Equal(n.records, other.records))
}

// Damaged returns the number of lines that [Parse] could not read.
func (n *Note) Damaged() int {
	if n == nil {
		return 0
	}
	return n.damaged
}

// Newer returns the number of records in a later version of the format. They
// are kept, but not understood.
func (n *Note) Newer() int {
	count := 0
	for record := range n.unordered() {
		if record.Version > Version {
			count++
		}
	}
	return count
}

// Filter returns a note of the records that keep accepts.
func (n *Note) Filter(keep func(Record) bool) *Note {
	kept := &Note{damaged: n.Damaged(), oversized: n != nil && n.oversized}
	for record := range n.unordered() {
		if keep(record) {
			kept.put(record)
		}
	}
	return kept
}

func (n *Note) has(wanted func(Record) bool) bool {
	for record := range n.unordered() {
		if wanted(record) {
			return true
		}
	}
	return false
}

func (n *Note) put(record Record) {
	if n.records == nil {
		n.records = map[string]Record{}
	}
	if identity := record.identity(); record.Line > n.records[identity].Line {
		n.records[identity] = record
	}
}

func (n *Note) unordered() iter.Seq[Record] {
	if n == nil {
		return slices.Values([]Record(nil))
	}
	return maps.Values(n.records)
}

// ofKind returns, in order, the records of one kind that this version understands.
func (n *Note) ofKind(kind Kind) []Record {
	var records []Record
	for record := range n.unordered() {
		if record.is(kind) {
			records = append(records, record)
		}
	}
	slices.SortFunc(records, compareLines)
	return records
}

func compareLines(a, b Record) int { return strings.Compare(a.Line, b.Line) }
