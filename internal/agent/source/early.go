package source

import (
	"bytes"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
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

func (b *Builder) expectsCall() bool {
	return len(b.early.held) > 0 && b.line < b.early.until && b.size <= maxSegmentSize
}

// awaitEdits keeps a new prompt from ending the wait for recent edits. One whose
// refusal came later would stay pending, and could earn lines.
func (b *Builder) awaitEdits() {
	const recentSteps = 100
	for _, step := range b.steps[max(0, len(b.steps)-recentSteps):] {
		if call, awaited := b.awaited[step.ID]; awaited && step.Call != nil && len(step.Call.Edits) > 0 {
			call.prompts++
			b.awaited[step.ID] = call
		}
	}
}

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
