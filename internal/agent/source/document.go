package source

import (
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/wording"
)

// NewBuilder returns a builder for a log. Unless that is in JSON Lines, the reader
// calls [Builder.StartRecord] before each record, and gives every step an id.
func NewBuilder(log Log) *Builder {
	return &Builder{
		Header: Header{ID: log.Session}, Log: log, Thread: log.Thread, beforePrompt: func() {},
		stepIndex: map[string]int{}, useIndex: map[string]int{}, renamed: map[string]string{},
		awaited: map[string]awaitedCall{}, inputs: map[string][]byte{}, early: earlyResults{held: map[string][]byte{}},
	}
}

// StartRecord says which of the log's records is added next.
func (b *Builder) StartRecord(index int64) {
	const stepsInRecord = 1 << 16
	b.line, b.touched = index, b.touched[:0]
	b.startLine(index * stepsInRecord)
}

// EndRecord returns about how much memory the steps take that [Builder.Session] would return.
func (b *Builder) EndRecord() int {
	b.endLine(false)
	return b.size
}

// Session returns what was added since it was last called.
func (b *Builder) Session() provenance.Session {
	b.endLine(false)
	return b.flush(b.Header)
}

// Withdraw takes back a step of this segment that turned out not to be one.
func (b *Builder) Withdraw(id string) {
	at, seen := b.stepIndex[id]
	if !seen {
		return
	}
	delete(b.stepIndex, id)
	delete(b.awaited, id)
	b.steps = slices.Delete(b.steps, at, at+1)
	for i := at; i < len(b.steps); i++ {
		b.stepIndex[b.steps[i].ID] = i
	}
	b.touched = slices.DeleteFunc(b.touched, func(i int) bool { return i == at })
	for k, i := range b.touched {
		if i > at {
			b.touched[k]--
		}
	}
}

// OwnTitle returns the name that an agent gave a session, or "" if it is only
// the start of the first prompt.
func OwnTitle(name, firstPrompt string) string {
	if strings.HasPrefix(wording.OneLine(firstPrompt), wording.OneLine(strings.TrimRight(name, ".…"))) {
		return ""
	}
	return name
}
