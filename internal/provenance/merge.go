package provenance

import (
	"cmp"
	"slices"
)

// CompareSteps orders steps by time, then by their place in the log.
func CompareSteps(a, b Step) int {
	return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.Seq, b.Seq), cmp.Compare(a.ID, b.ID))
}

// Merge joins parts of one session, such as a subagent's log and its parent's.
// A step or response that is in several parts counts once, in its most complete
// form. The result shares calls with the parts.
func Merge(parts ...Session) Session {
	var merged Session
	var sums []Usage
	var stepCount, responseCount int
	for _, part := range parts {
		stepCount, responseCount = stepCount+len(part.Steps), responseCount+len(part.Usage)
	}
	steps, responses := make(map[string]int, stepCount), make(map[string]int, responseCount)
	for _, part := range parts {
		merged.Agent = cmp.Or(merged.Agent, part.Agent)
		merged.ID = cmp.Or(merged.ID, part.ID)
		merged.Dir = cmp.Or(merged.Dir, part.Dir)
		merged.Version = cmp.Or(part.Version, merged.Version)
		merged.Title = cmp.Or(part.Title, merged.Title)
		merged.Headless = merged.Headless || part.Headless
		merged.Omitted, merged.Charges = append(merged.Omitted, part.Omitted...), append(merged.Charges, part.Charges...)
		merged.Steps, merged.Usage = slices.Grow(merged.Steps, len(part.Steps)), slices.Grow(merged.Usage, len(part.Usage))
		for _, step := range part.Steps {
			if i, seen := steps[step.ID]; seen {
				merged.Steps[i] = fullerStep(merged.Steps[i], step)
				continue
			}
			steps[step.ID] = len(merged.Steps)
			merged.Steps = append(merged.Steps, step)
		}
		for _, usage := range part.Usage {
			if usage.Responses > 0 {
				sums = append(sums, usage)
			} else if i, seen := responses[usage.ID]; !seen {
				responses[usage.ID] = len(merged.Usage)
				merged.Usage = append(merged.Usage, usage)
			} else {
				merged.Usage[i] = usage.Fuller(merged.Usage[i])
			}
		}
	}
	if len(sums) > 0 {
		merged.Usage = withSums(merged.Usage, sums)
	}
	slices.SortFunc(merged.Steps, CompareSteps)
	return merged
}

// fullerStep keeps the first copy's place, and the fuller copy's content.
func fullerStep(first, second Step) Step {
	if completeness(second) <= completeness(first) {
		return first
	}
	second.Time, second.Seq = first.Time, first.Seq
	return second
}

func completeness(step Step) int {
	if step.Kind == Closing {
		return 1
	}
	if step.Call == nil {
		return 0
	}
	score := 1
	if step.Call.Outcome != Pending {
		score += 2
	}
	if slices.ContainsFunc(step.Call.Edits, func(e Edit) bool { return e.Before != nil || e.Hunks != nil }) {
		score++
	}
	return score
}
