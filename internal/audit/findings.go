package audit

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/audit/facts"
	"github.com/git-ctx/ctx/internal/audit/failure"
	"github.com/git-ctx/ctx/internal/audit/remedy"
)

// A Kind is a sort of finding.
type Kind string

// The kinds.
const (
	Failures            Kind = "failures"
	HeadlessPermissions Kind = "headless_permissions"
	RetryLoops          Kind = "retry_loops"
	ReportedDone        Kind = "reported_done_but_failed"
	OutsideEdits        Kind = "outside_edits"
	SlowCalls           Kind = "slow_calls"
	ModelMismatch       Kind = "model_mismatch"
	TokenConcentration  Kind = "token_concentration"
)

const (
	maxFailureFindings = 5
	maxExamples        = 3
	// A trend sets the last recentDays with any work against the earlierDays before them.
	recentDays, earlierDays = 7, 28
)

// A Finding is something that may be worth fixing.
type Finding struct {
	Kind     Kind             `json:"kind"`
	Title    string           `json:"title"`
	Tool     string           `json:"tool,omitempty"`
	Category failure.Category `json:"category,omitempty"`
	Count    int64            `json:"count"`
	Of       int64            `json:"of"`
	Unit     string           `json:"unit"` // what Of counts
	Rate     float64          `json:"rate"`
	Sessions int              `json:"sessions"` // in which it occurred
	Trend    Change           `json:"trend"`
	Targets  []Count          `json:"targets"`
	Causes   []Count          `json:"causes"`
	Examples []Example        `json:"examples"`
	Repeats  []remedy.Repeat  `json:"repeats,omitempty"` // only if [Run] was quoting
}

// mainCause returns the cause of more than half of a finding, or "". Its Targets are then that cause's.
func (f Finding) mainCause() string {
	if len(f.Causes) == 0 || 2*f.Causes[0].Count <= f.Count {
		return ""
	}
	return f.Causes[0].Value
}

// A measure is a rate that can be a finding.
type measure struct {
	Finding
	events, chances *series
	weight          float64 // what one event costs, where a needless failure is 1
}

func (t *tally) measures() []measure {
	of := func(kind Kind, title, unit string, events, chances *series, weight float64) measure {
		return measure{Finding{Kind: kind, Title: title, Unit: unit}, events, chances, weight}
	}
	return []measure{
		of(ReportedDone, "Edits failed but were reported done", "edits", &t.reportedDone, &t.edits, 10),
		of(RetryLoops, "Retry loops", "calls", &t.loops, &t.calls, 2*facts.LoopLength),
		of(HeadlessPermissions, "Permission failures in headless runs", "headless calls", &t.headlessRefused, &t.headlessCalls, 3),
		of(OutsideEdits, "Edits went to another directory", "edits", &t.outside, &t.edits, 1),
		of(SlowCalls, fmt.Sprintf("Calls took %d s or more", facts.SlowCall/1000), "calls", &t.slow, &t.calls, 0.3),
		of(ModelMismatch, "Another model answered", "turns", &t.mismatched, &t.turns, 0.2),
	}
}

func (t *tally) failureMeasure(kind failureKind) measure {
	m := measure{events: t.failures[kind], weight: 1, Finding: Finding{
		Kind: Failures, Tool: kind.tool, Category: kind.category,
		Title: fmt.Sprintf("%s failed: %s", cmp.Or(kind.tool, "A tool"), kind.category), Unit: "calls",
	}}
	if tool := t.tools[kind.tool]; tool != nil {
		m.chances = &tool.calls
	}
	switch kind.category {
	case failure.ExitCode, failure.Other: // a failing test is often the work itself
		m.weight = 0.5
	case failure.Timeout:
		m.weight = 3
	default:
	}
	return m
}

func costliestFirst(a, b measure) int {
	return cmp.Compare(b.weight*float64(b.events.sum()), a.weight*float64(a.events.sum()))
}

func (t *tally) findings(now time.Time) []Finding {
	var failures []measure
	for _, kind := range t.failureKinds() {
		failures = append(failures, t.failureMeasure(kind))
	}
	slices.SortStableFunc(failures, costliestFirst)
	measures := append(t.measures(), first(maxFailureFindings, failures)...)
	slices.SortStableFunc(measures, costliestFirst)
	earlier, recent := t.trendPeriods(now)
	findings := []Finding{}
	for _, m := range measures {
		if m.events.total == 0 {
			continue
		}
		f, examples := m.Finding, t.examples(m.events, always)
		f.Count, f.Of, f.Rate = m.events.total, m.chances.total, ratio(m.events.total, m.chances.total)
		f.Sessions, f.Examples = len(examples), first(maxExamples, examples)
		f.Causes = m.events.commonest(byCause)
		f.Targets = m.events.commonest(byTarget + f.mainCause())
		f.Trend = judge(newSample(m.events, m.chances, earlier), newSample(m.events, m.chances, recent))
		findings = append(findings, f)
	}
	if f, stark := t.concentrationFinding(earlier, recent); stark {
		findings = append(findings, f)
	}
	return findings
}

// trendPeriods ignores days in the future, which come from a wrong clock.
func (t *tally) trendPeriods(now time.Time) (earlier, recent period) {
	var last int64
	for day := range t.days {
		if day <= now.UnixMilli()/facts.DayLength+1 {
			last = max(last, day)
		}
	}
	recent = period{last + 1 - recentDays, last + 1}
	return period{recent.first - earlierDays, recent.first}, recent
}

// concentrationFinding reports whether the top sessions used several times their share.
func (t *tally) concentrationFinding(earlier, recent period) (f Finding, stark bool) {
	const times = 4
	c := t.concentration(always)
	if c.Share < times*ratio(int64(c.Sessions), int64(len(t.tokens.bySession(always)))) || c.Tokens == 0 {
		return f, false
	}
	return Finding{
		Kind: TokenConcentration, Title: "Tokens used by the top 1% of sessions", Unit: "tokens",
		Count: c.Tokens, Of: t.tokens.total, Rate: c.Share, Sessions: c.Sessions, Examples: first(maxExamples, c.Top),
		Targets: []Count{}, Causes: []Count{}, Trend: judgeConcentration(t.concentrationSample(earlier), t.concentrationSample(recent)),
	}, true
}

func (t *tally) concentrationSample(p period) Sample {
	s, c := newSample(nil, &t.tokens, p), t.concentration(p)
	s.Count, s.Rate = c.Tokens, c.Share
	return s
}

// judgeConcentration is a rule of thumb: the share of a few sessions has no
// useful margin of error.
func judgeConcentration(before, after Sample) Change {
	const enough, factor = 100, 1.5
	switch {
	case min(before.Sessions, after.Sessions) < enough:
		return Change{before, after, TooFew}
	case after.Rate > factor*before.Rate:
		return Change{before, after, Rose}
	case before.Rate > factor*after.Rate:
		return Change{before, after, Fell}
	}
	return Change{before, after, Unclear}
}
