package slim

import (
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/intent"
	"github.com/git-ctx/ctx/internal/provenance"
)

func (s *slimmer) within(t time.Time) bool {
	return t.IsZero() || !t.Before(s.Since) && (s.Until.IsZero() || !t.After(s.Until))
}

func (s *slimmer) offRecord(step provenance.Step) bool {
	return !s.OffRecord.IsZero() && step.Time.Before(s.OffRecord)
}

func (s *slimmer) keeps(step provenance.Step) bool { return s.Keep[step.ID] }

// followBranch sets aside the turns that a person took back, unless they wrote lines.
func (s *slimmer) followBranch(steps []provenance.Step) (branch, rewound []provenance.Step) {
	requests := intent.Read(steps).Requests
	earliest := map[string]int{}
	for n, r := range slices.Backward(requests) {
		earliest[steps[r.Start].Follows] = n
	}
	takenBack, resumed := make([]bool, len(requests)), len(requests)
	for n, r := range slices.Backward(requests) {
		takenBack[n] = n >= resumed && !slices.ContainsFunc(r.Steps(), s.keeps)
		// A rewind after the commit does not change its story.
		if prompt := steps[r.Start]; prompt.Follows != "" && (s.Until.IsZero() || !prompt.Time.After(s.Until)) {
			resumed = min(resumed, earliest[prompt.Follows])
		}
	}
	for n, r := range requests {
		if takenBack[n] {
			rewound = append(rewound, r.Steps()...)
		} else {
			branch = append(branch, r.Steps()...)
		}
	}
	return branch, rewound
}

// inWindow marks the steps that were taken for this commit, going by time alone.
func (s *slimmer) inWindow(c *intent.Conversation) []bool {
	steps, chosen := c.Steps, make([]bool, len(c.Steps))
	for _, r := range c.Requests {
		// Lines written before Since bring what led to them, and the commands that tried them.
		earlier, worked := -1, false
		for i := r.Start; i < r.End; i++ {
			if s.keeps(steps[i]) && steps[i].Time.Before(s.Since) {
				earlier = i
			}
		}
		for i := r.Start; i < r.End; i++ {
			step := steps[i]
			tried := earlier >= 0 && step.Call != nil && step.Call.Action == provenance.ActionCommand && step.Time.Before(s.Since)
			chosen[i] = i <= earlier || tried || s.keeps(step) || s.within(step.Time)
			worked = worked || chosen[i] && i != r.Closing
		}
		// A closing message alone belongs to the commit before.
		if r.Closing >= 0 {
			chosen[r.Closing] = worked || r.Closing == r.Start && chosen[r.Closing]
		}
	}
	return chosen
}
