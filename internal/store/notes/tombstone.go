package notes

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// A Tombstone names prose that must be dropped wherever it turns up: a
// session's, or single records. It never removes attribution.
type Tombstone struct {
	Agent, Session string
	Before         time.Time // if set, the session's later records stay
	Records        []string  // ids, or marks from [StepMark]
}

type tombstoneRecord struct {
	header
	Before  string   `json:"before,omitempty"`
	Records []string `json:"records,omitempty"`
}

// AddTombstone adds tombstones, and drops the prose that they name.
func (n *Note) AddTombstone(tombstones ...Tombstone) {
	for _, t := range tombstones {
		record := tombstoneRecord{header{Agent: t.Agent, Session: t.Session}, formatTime(t.Before), slices.Sorted(slices.Values(t.Records))}
		id := recordID(KindTombstone, noSession, digest(encode(record)))
		record.header = header{Version, sectionTombstones, id, KindTombstone, t.Agent, t.Session}
		n.add(record)
	}
	n.applyTombstones()
}

// Tombstones returns the note's tombstones.
func (n *Note) Tombstones() []Tombstone {
	var tombstones []Tombstone
	for _, record := range n.ofKind(KindTombstone) {
		tombstones = append(tombstones, decodeTombstone(record))
	}
	return tombstones
}

func decodeTombstone(record Record) Tombstone {
	t := Tombstone{Before: parseTime(gjson.Get(record.Line, "before").Str)}
	t.Agent, t.Session = record.Session()
	for _, id := range gjson.Get(record.Line, "records").Array() {
		t.Records = append(t.Records, id.Str)
	}
	return t
}

// SparedBy returns a test, for [Note.Filter], that rejects the records which
// the tombstones name. It applies one note's tombstones to the others.
func SparedBy(tombstones []Tombstone) func(Record) bool {
	records, sessions := map[string]bool{}, map[string]time.Time{}
	hasMarks := false
	for _, t := range tombstones {
		for _, id := range t.Records {
			records[id], hasMarks = true, hasMarks || IsStepMark(id)
		}
		if t.Session == "" {
			continue
		}
		key := SessionKey(t.Agent, t.Session)
		if before, seen := sessions[key]; !seen || t.Before.IsZero() || !before.IsZero() && t.Before.After(before) {
			sessions[key] = t.Before
		}
	}
	return func(record Record) bool {
		if !record.IsProse() {
			return true
		}
		if hasMarks && records[record.StepMark()] {
			return false
		}
		before, named := sessions[record.sessionKey()]
		return !records[record.ID] && (!named || !before.IsZero() && !record.Time().Before(before))
	}
}

func (n *Note) applyTombstones() {
	// The ledger has no prose, and is parsed by every write.
	if !n.has(Record.IsProse) {
		return
	}
	if tombstones := n.Tombstones(); tombstones != nil {
		*n = *n.Filter(SparedBy(tombstones))
	}
}

// HoldsForgotten reports whether stored bytes have a line that is not spared. [Parse] would
// hide one that the same bytes bury, or that a line of the same identity displaces.
func HoldsForgotten(data []byte, spared func(Record) bool) bool {
	for line := range strings.Lines(string(data)) {
		if record, ok := parseRecord(trimLine(line)); ok && !spared(record) {
			return true
		}
	}
	return false
}

// SessionKeys returns the key of each session that the tombstone takes any prose
// from. A key may be there more than once.
func (t Tombstone) SessionKeys() []string {
	var keys []string
	if t.Session != "" {
		keys = append(keys, SessionKey(t.Agent, t.Session))
	}
	for _, id := range t.Records {
		if key := (Record{ID: id}).sessionKey(); key != "" && !IsStepMark(id) {
			keys = append(keys, key)
		}
	}
	return keys
}
