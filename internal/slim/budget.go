package slim

import (
	"cmp"
	"slices"

	"github.com/git-ctx/ctx/internal/intent/prose"
	"github.com/git-ctx/ctx/internal/provenance"
)

// trim leaves out the least telling steps, oldest first, until the rest fit.
func (s *slimmer) trim(session *provenance.Session) {
	fit(session, s.Budget-len(session.Title), omittedBudget, proseSize, func(i int) int { return s.worth(session.Steps[i]) })
}

// trimReasoning keeps the best of the reasoning, which would otherwise be most
// of a note. Its allowance grows with the budget and with the work.
func (s *slimmer) trimReasoning(session *provenance.Session) {
	const least, share, perCall = 768, 96, 64
	steps := session.Steps
	size := func(step provenance.Step) int {
		if step.Kind != provenance.Reasoning {
			return 0
		}
		return len(step.Text)
	}
	fit(session, max(least, s.Budget/share)+perCall*len(s.Keep), omittedReasoning, size, func(i int) int {
		worth := 0
		if next := slices.IndexFunc(steps[i:min(len(steps), i+3)], func(step provenance.Step) bool { return step.Call != nil }); next >= 0 && s.Keep[steps[i+next].ID] {
			worth += 2
		}
		if before := steps[max(0, i-1)]; before.Kind == provenance.Prompt || before.Call != nil && before.Call.Outcome == provenance.Failed {
			worth++
		}
		if steps[i].Kind == provenance.Reasoning && prose.GivesReason(steps[i].Text) {
			worth++
		}
		return worth
	})
}

// fit keeps the steps of most worth, and of those the latest, that fit in room.
// Taking the best first lets small steps in where a large one did not fit.
func fit(s *provenance.Session, room int, reason string, size func(provenance.Step) int, worth func(i int) int) {
	order, worths := make([]int, len(s.Steps)), make([]int, len(s.Steps))
	for i := range order {
		order[i], worths[i] = i, worth(i)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(worths[a], worths[b]) })
	fits := make([]bool, len(order))
	for _, i := range slices.Backward(order) {
		if needed := size(s.Steps[i]); needed <= room {
			room, fits[i] = room-needed, true
		}
	}
	var kept []provenance.Step
	for i, step := range s.Steps {
		if fits[i] {
			kept = append(kept, step)
		}
	}
	omit(s, len(s.Steps)-len(kept), reason)
	s.Steps = kept
}

// worth ranks steps by how much a reader would miss them.
func (s *slimmer) worth(step provenance.Step) int {
	switch call := step.Call; {
	case step.Kind == provenance.Prompt || step.Kind == provenance.Offer || step.Kind == provenance.Answer || step.Kind == provenance.Refusal:
		return 7
	case s.Keep[step.ID] || step.Kind == provenance.Plan || step.Kind == provenance.Question || step.Kind == provenance.Brief || step.Kind == provenance.Tasks:
		return 6
	case call.Failed() || len(call.Runs()) > 0: // without the pass, a failure would seem to stand
		return 5
	case step.Kind == provenance.Closing:
		return 4
	case step.Kind == provenance.Message:
		return 3
	case call != nil && (call.Action == provenance.ActionEdit || call.Action == provenance.ActionCommand || call.Action == provenance.ActionDelegate):
		return 2
	case call == nil:
		return 1
	}
	return 0
}

func proseSize(step provenance.Step) int {
	size := len(step.Text)
	if step.Call != nil {
		size += len(step.Call.Target) + len(step.Call.Output)
		for _, excerpt := range step.Call.Excerpts {
			size += len(excerpt.Text)
		}
	}
	return size
}
