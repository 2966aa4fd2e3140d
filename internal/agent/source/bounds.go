package source

import (
	"cmp"
	"slices"

	"github.com/git-ctx/ctx/internal/provenance"
)

// A call that never gets its result must not keep its segment open for ever.
// Sizes are bytes held in memory, not bytes of log.
const (
	patienceSize    = 4 << 20  // of later steps, after which a call is no longer awaited
	patiencePrompts = 1        // a call is still awaited after this many prompts
	maxSegmentSize  = 16 << 20 // at which a segment ends whatever is awaited
)

// An awaitedCall holds the segment's size and prompts as of the call's line.
type awaitedCall struct{ size, prompts int }

func (b *Builder) startLine(offset int64) { b.offset, b.added, b.midLine = offset, 0, false }

func (b *Builder) endLine(finished bool) {
	b.title, b.Title = cmp.Or(b.Title, b.title), ""
	for _, i := range slices.Compact(b.touched) {
		b.size += SizeOf(b.steps[i])
	}
	for _, i := range b.touched {
		if _, waiting := b.awaited[b.steps[i].ID]; waiting {
			b.awaited[b.steps[i].ID] = awaitedCall{b.size, b.prompts}
		}
	}
	if b.touched = b.touched[:0]; finished {
		b.line++
	}
}

// canEnd reports whether no later record is likely to concern the segment.
func (b *Builder) canEnd() bool {
	if b.size > maxSegmentSize {
		return true
	}
	for id, call := range b.awaited {
		if b.size-call.size < patienceSize && b.prompts-call.prompts <= patiencePrompts {
			return false
		}
		delete(b.awaited, id)
	}
	return len(b.steps) == 0 || b.steps[len(b.steps)-1].Kind != provenance.Prompt
}

// flush returns the segment's session, and starts the next.
func (b *Builder) flush(header Header) provenance.Session {
	slices.SortFunc(b.steps, provenance.CompareSteps)
	session := provenance.Session{
		Agent: b.Log.Agent, ID: header.ID, Version: header.Version, Dir: header.Dir, Headless: header.Headless,
		Title: b.title, Steps: b.steps, Usage: b.usage, Charges: b.charges,
	}
	b.title = ""
	b.Discard()
	return session
}

// stepOverhead is about the size of a step without its text.
const stepOverhead = 400

// SizeOf returns about how much memory a step takes. It leaves out what a call
// showed, so that segments end in the same places whether or not that was asked for.
func SizeOf(step provenance.Step) int {
	size := stepOverhead + len(step.ID) + len(step.Text)
	if step.Call == nil {
		return size
	}
	size += len(step.Call.Target) + len(step.Call.Output)
	for _, edit := range step.Call.Edits {
		size += len(edit.Old) + len(edit.New)
		if edit.Before != nil {
			size += len(*edit.Before)
		}
		for _, hunk := range edit.Hunks {
			for _, text := range hunk.Lines {
				size += len(text)
			}
		}
	}
	return size
}
