package provenance

import (
	"slices"
	"strings"
	"time"
)

// A turn is a prompt and the steps that follow it, from start up to end.
type turn struct {
	start, end int
	closing    int // the index of its closing message, or -1
}

// splitTurns also marks each turn's closing message in steps.
func splitTurns(steps []Step) []turn {
	var turns []turn
	for i, step := range steps {
		if i == 0 || step.Kind == Prompt && step.Thread == "" {
			turns = append(turns, turn{start: i, closing: -1})
		}
		t := &turns[len(turns)-1]
		switch t.end = i + 1; {
		case step.Thread != "":
		case step.Kind == ToolCall:
			t.closing = -1
		// A message that ends in a colon announces a call that is not logged yet.
		case step.Kind == Closing || step.Kind == Message && !strings.HasSuffix(strings.TrimSpace(step.Text), ":"):
			t.closing = i
		}
	}
	for _, t := range turns {
		if t.closing >= 0 {
			steps[t.closing].Kind = Closing
		}
	}
	return turns
}

func (s *slimmer) within(t time.Time) bool {
	return t.IsZero() || !t.Before(s.Since) && (s.Until.IsZero() || !t.After(s.Until))
}

func (s *slimmer) offRecord(step Step) bool {
	return !s.OffRecord.IsZero() && step.Time.Before(s.OffRecord)
}

// followBranch sets aside the turns that a person rewound, unless they wrote lines.
func (s *slimmer) followBranch(steps []Step, turns []turn) (branch, rewound []turn) {
	earliest := map[string]int{}
	for n, t := range slices.Backward(turns) {
		earliest[steps[t.start].Follows] = n
	}
	resumed := len(turns) // the earliest turn that a later prompt took back
	for n, t := range slices.Backward(turns) {
		if n >= resumed && !slices.ContainsFunc(steps[t.start:t.end], func(step Step) bool { return s.Keep[step.ID] }) {
			rewound = append(rewound, t)
		} else {
			branch = append(branch, t)
		}
		// A rewind after the commit does not change its story.
		if prompt := steps[t.start]; prompt.Follows != "" && (s.Until.IsZero() || !prompt.Time.After(s.Until)) {
			resumed = min(resumed, earliest[prompt.Follows])
		}
	}
	slices.Reverse(branch)
	return branch, rewound
}

// chooseWithin picks the steps of some turns that are in the window, and counts them.
func (s *slimmer) chooseWithin(steps []Step, turns []turn, chosen []bool) (count int) {
	for _, t := range turns {
		for i := t.start; i < t.end; i++ {
			if chosen[i] = s.within(steps[i].Time); chosen[i] {
				count++
			}
		}
	}
	return count
}

// choose picks the steps that tell this commit's story.
func (s *slimmer) choose(steps []Step, turns []turn) []bool {
	chosen := make([]bool, len(steps))
	for n, t := range turns {
		// Lines written before Since bring what led to them, and the commands that tried them.
		earlier, worked := -1, false
		for i := t.start; i < t.end; i++ {
			if s.Keep[steps[i].ID] && steps[i].Time.Before(s.Since) {
				earlier = i
			}
		}
		for i := t.start; i < t.end; i++ {
			step := steps[i]
			tried := earlier >= 0 && step.Call != nil && step.Call.Action == ActionCommand && step.Time.Before(s.Since)
			chosen[i] = i <= earlier || tried || s.Keep[step.ID] || s.within(step.Time)
			worked = worked || chosen[i] && i != t.closing
		}
		// A closing message alone belongs to the commit before.
		if t.closing >= 0 {
			chosen[t.closing] = worked || t.closing == t.start && chosen[t.closing]
		}
		if worked {
			chosen[t.start] = chosen[t.start] || steps[t.start].Kind == Prompt
			s.chooseAntecedents(steps, turns[:n+1], chosen)
		}
	}
	return chosen
}

// chooseAntecedents picks what the last turn's prompt answers, if it is too
// short to stand alone.
func (s *slimmer) chooseAntecedents(steps []Step, turns []turn, chosen []bool) {
	const terse, maxTurns = 60, 3
	for n := len(turns) - 1; n > 0 && n >= len(turns)-maxTurns && len(steps[turns[n].start].Text) < terse; n-- {
		before := turns[n-1]
		if s.offRecord(steps[before.start]) {
			return
		}
		chosen[before.start] = chosen[before.start] || steps[before.start].Kind == Prompt
		if before.closing >= 0 && n == len(turns)-1 {
			chosen[before.closing] = true
		}
		if len(strings.Fields(steps[before.start].Text)) >= 5 {
			return
		}
	}
}
