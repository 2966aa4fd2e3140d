package source

import (
	"bytes"

	"github.com/git-ctx/ctx/internal/agent/lazyjson"
	"github.com/git-ctx/ctx/provenance"
)

// patienceLines is how long a result that lacks its call keeps a segment open.
const patienceLines = 32

// earlyResults are records that were logged before the calls that they answer.
type earlyResults struct {
	current []byte            // the record being read; nil where records cannot be read again
	copied  bool              // current is no longer in the reader's buffer
	held    map[string][]byte // by the call's id
	until   int64             // the line up to which a call is expected
	due     [][]byte          // their calls have come
}

// Answered returns the call that the current record is a result of, as
// [Builder.Lookup] does. If there is none yet, the record is decoded again once there is.
func (b *Builder) Answered(id string) *provenance.Call {
	call := b.Lookup(id)
	if e := &b.early; call == nil && id != "" && e.current != nil {
		if !e.copied {
			e.current, e.copied = bytes.Clone(e.current), true
			b.size += len(e.current)
		}
		b.prepare()
		e.held[id], e.until = e.current, b.line+patienceLines
	}
	return call
}

func (e *earlyResults) called(id string) {
	if record, held := e.held[id]; held {
		delete(e.held, id)
		e.due = append(e.due, record)
	}
}

func (e *earlyResults) expected(line int64) bool { return len(e.held) > 0 && line < e.until }

// each calls decode with a record, and then with the results of its calls that came early.
func (e *earlyResults) each(record lazyjson.Value, decode func(lazyjson.Value)) {
	e.current, e.copied = record.Raw(), false
	decode(record)
	e.current = nil
	for i := 0; i < len(e.due); i++ {
		decode(lazyjson.Parse(e.due[i]))
	}
	e.due = nil
}
