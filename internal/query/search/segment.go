package search

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"hash/crc32"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/git-ctx/ctx/internal/store/notes"
)

// format starts a segment's file. It must change whenever words or documents do.
const format = "ctx search 1\n"

// A segment is the inverted index of some notes. It never changes once it is built.
// The lists are flat, so that decoding one allocates little.
type segment struct {
	Notes []indexedNote

	// One entry a document.
	Keys    []uint64
	NoteOf  []uint32 // a position in Notes
	Lengths []uint32 // in words
	Kinds   []byte   // a position in [Kinds]

	// Words is the sorted words, end to end. A word's postings are pairs of varints:
	// the distance from the last document that has it, and how often it occurs.
	Words       string
	WordEnds    []uint32
	Postings    []byte
	PostingEnds []uint32
}

type indexedNote struct {
	Commit  string
	Version uint64
	Newer   bool // some of it is in a format that this release cannot read
}

type postings struct {
	encoded          []byte
	written, current int // documents
	count            int // in the current document
}

func (p *postings) flush() {
	if p.count > 0 {
		p.encoded = binary.AppendUvarint(binary.AppendUvarint(p.encoded, uint64(p.current-p.written)), uint64(p.count))
		p.written, p.count = p.current, 0
	}
}

func buildSegment(commits []string, versions map[string]uint64, stored map[string]*notes.Note) *segment {
	s, lists := &segment{}, map[string]*postings{}
	for _, commit := range commits {
		s.Notes = append(s.Notes, indexedNote{commit, versions[commit], stored[commit].Newer() > 0})
		for _, session := range stored[commit].Sessions() {
			for _, d := range documents(session) {
				s.add(d, lists)
			}
		}
	}
	var all strings.Builder
	for _, stem := range slices.Sorted(maps.Keys(lists)) {
		lists[stem].flush()
		all.WriteString(stem)
		s.Postings = append(s.Postings, lists[stem].encoded...)
		s.WordEnds, s.PostingEnds = append(s.WordEnds, uint32(all.Len())), append(s.PostingEnds, uint32(len(s.Postings)))
	}
	s.Words = all.String()
	return s
}

func (s *segment) add(d document, lists map[string]*postings) {
	number, length := len(s.Keys), uint32(0)
	for w := range words(d.text) {
		list := lists[w.stem]
		if list == nil {
			list = &postings{}
			lists[w.stem] = list
		}
		if list.current != number {
			list.flush()
			list.current = number
		}
		list.count++
		if !w.part {
			length++
		}
	}
	s.Keys, s.NoteOf = append(s.Keys, d.key), append(s.NoteOf, uint32(len(s.Notes)-1))
	s.Lengths, s.Kinds = append(s.Lengths, length), append(s.Kinds, byte(slices.Index(Kinds, d.kind)))
}

func piece[T string | []byte](all T, ends []uint32, i int) T {
	if i == 0 {
		return all[:ends[0]]
	}
	return all[ends[i-1]:ends[i]]
}

// occurrences returns how often each document has a term. A longer word that
// starts with it counts for less.
func (s *segment) occurrences(t term) map[int]float64 {
	found := map[int]float64{}
	first := sort.Search(len(s.WordEnds), func(i int) bool { return piece(s.Words, s.WordEnds, i) >= t.stem })
	for i := first; i < len(s.WordEnds) && t.matches(piece(s.Words, s.WordEnds, i)); i++ {
		weight := 1.0
		if piece(s.Words, s.WordEnds, i) != t.stem {
			weight = prefixWeight
		}
		for list, document := piece(s.Postings, s.PostingEnds, i), 0; len(list) > 0; {
			distance, n := binary.Uvarint(list)
			count, m := binary.Uvarint(list[n:])
			document, list = document+int(distance), list[n+m:]
			found[document] += weight * float64(count)
		}
	}
	return found
}

// encode ends the file with a checksum.
func (s *segment) encode() ([]byte, error) {
	file := bytes.NewBufferString(format)
	err := gob.NewEncoder(file).Encode(s)
	return binary.BigEndian.AppendUint32(file.Bytes(), crc32.ChecksumIEEE(file.Bytes())), err
}

// decodeSegment returns nil for a file that is damaged, or from another release.
func decodeSegment(file []byte) *segment {
	end := len(file) - crc32.Size
	if end < len(format) || string(file[:len(format)]) != format || crc32.ChecksumIEEE(file[:end]) != binary.BigEndian.Uint32(file[end:]) {
		return nil
	}
	var s segment
	if gob.NewDecoder(bytes.NewReader(file[len(format):end])).Decode(&s) != nil {
		return nil
	}
	return &s
}
