package audit

import (
	"maps"
	"math"
	"slices"
)

// A Verdict says how a rate changed.
type Verdict string

// The verdicts.
const (
	Rose    Verdict = "rose"
	Fell    Verdict = "fell"
	Unclear Verdict = "no_clear_change" // within what chance would give
	TooFew  Verdict = "too_few"         // the sample is too small to tell
)

const (
	// MinSessions on each side are needed for a verdict.
	MinSessions = 5
	// MinEvents on both sides together are needed too.
	MinEvents = 10
)

// A Sample is a rate, with what it was worked out from.
type Sample struct {
	Count    int64   `json:"count"`
	Of       int64   `json:"of"`
	Rate     float64 `json:"rate"`
	Sessions int     `json:"sessions"`

	variance float64 // of the rate
}

// A Change compares a rate at two times.
type Change struct {
	Before  Sample  `json:"before"`
	After   Sample  `json:"after"`
	Verdict Verdict `json:"verdict"`
}

// newSample takes each session as one observation, because calls are not
// independent: one bad afternoon must not pass for a trend.
func newSample(events, chances *series, p period) Sample {
	counts, sizes := events.bySession(p), chances.bySession(p)
	for session := range counts {
		sizes[session] += 0
	}
	s := Sample{Sessions: len(sizes)}
	for session, size := range sizes {
		s.Count += counts[session]
		s.Of += size
	}
	if s.Rate = ratio(s.Count, s.Of); s.Sessions < 2 || s.Of == 0 {
		return s
	}
	for _, session := range slices.Sorted(maps.Keys(sizes)) {
		residual := (float64(counts[session]) - s.Rate*float64(sizes[session])) / float64(s.Of)
		s.variance += residual * residual
	}
	s.variance *= float64(s.Sessions) / float64(s.Sessions-1)
	return s
}

// judge calls a difference clear if chance would give it less than one time in twenty.
func judge(before, after Sample) Change {
	change := Change{before, after, TooFew}
	sessions := min(before.Sessions, after.Sessions)
	if sessions < MinSessions || before.Count+after.Count < MinEvents || min(before.Of, after.Of) == 0 {
		return change
	}
	// Sessions that happen to agree are no surer than independent calls would be.
	floor := ratio(before.Count+after.Count, before.Of+after.Of) * (1/float64(before.Of) + 1/float64(after.Of))
	margin := criticalValue(sessions-1) * math.Sqrt(max(before.variance+after.variance, floor))
	switch difference := after.Rate - before.Rate; {
	case difference > margin:
		change.Verdict = Rose
	case difference < -margin:
		change.Verdict = Fell
	default:
		change.Verdict = Unclear
	}
	return change
}

// criticalValue approximates the two-sided 95% point of Student's t.
func criticalValue(degrees int) float64 {
	n := float64(degrees)
	return 1.96 + 2.37/n + 3.5/(n*n)
}
