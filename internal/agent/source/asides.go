package source

import (
	"bytes"
	"hash/crc32"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// Hear adds what was typed in a message in the user's role: a prompt, or the
// brief of a subagent, whose user is its parent.
func (b *Builder) Hear(id, text string) {
	if b.Thread == "" {
		b.Say(provenance.Prompt, id, text)
	} else {
		b.Instruct(text)
	}
}

// Instruct adds a brief. It is named by its text, because its copies in the
// parent's log and the subagent's own may have no id in common.
func (b *Builder) Instruct(text string) {
	if text = strings.TrimSpace(text); text != "" && !b.Log.Brief {
		b.Say(provenance.Brief, b.Thread+":brief-"+strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(text))), 36), text)
	}
}

// Attach adds or replaces a step that is a part of another, such as the plan in
// a call. It has that step's place, so parts follow it in the order of their
// names, whenever they are logged.
func (b *Builder) Attach(to, part string, step provenance.Step) {
	at, seen := b.stepIndex[b.latest(to)]
	if step.Text = strings.TrimSpace(step.Text); !seen || b.Log.Brief || step.Text == "" && step.Kind != provenance.Tasks {
		return
	}
	whole := b.steps[at]
	step.ID, step.Time, step.Seq, step.Thread = PartID(whole.ID, part), whole.Time, whole.Seq, whole.Thread
	if at, seen = b.stepIndex[step.ID]; !seen {
		at, b.stepIndex[step.ID] = len(b.steps), len(b.steps)
		b.steps = append(b.steps, step)
	} else if b.steps[at].Call == nil {
		b.steps[at] = step
	}
	b.touched = append(b.touched, at)
}

// Detach takes back what [Builder.Attach] added.
func (b *Builder) Detach(from, part string) { b.Withdraw(PartID(b.latest(from), part)) }

// KeepInput keeps a call's input for its result's sake, until the segment ends.
func (b *Builder) KeepInput(id string, input lazyjson.Value) {
	b.inputs[b.latest(id)] = bytes.Clone(input.Raw())
	b.size += len(input.Raw())
}

// Input returns what [Builder.KeepInput] kept.
func (b *Builder) Input(id string) lazyjson.Value { return lazyjson.Parse(b.inputs[b.latest(id)]) }

// RecentEdits yields the last edits of this thread and segment that did not fail, in order.
func (b *Builder) RecentEdits() iter.Seq[provenance.Edit] {
	const maxSteps = 200
	return func(yield func(provenance.Edit) bool) {
		for _, step := range b.steps[max(0, len(b.steps)-maxSteps):] {
			if step.Call == nil || step.Thread != b.Thread || step.Call.Outcome == provenance.Failed {
				continue
			}
			if slices.ContainsFunc(step.Call.Edits, func(edit provenance.Edit) bool { return !yield(edit) }) {
				return
			}
		}
	}
}
