package audit

import (
	"context"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/audit/failure"
	"github.com/git-ctx/ctx/internal/audit/index"
)

// A Comparison gives rates before a moment and from then on.
type Comparison struct {
	Version int       `json:"version"`
	At      time.Time `json:"at"`
	Before  Side      `json:"before"`
	After   Side      `json:"after"`
	// TooSmall says that one side has too few sessions for any verdict.
	TooSmall bool         `json:"too_small"`
	Rates    []RateChange `json:"rates"`
	Skipped  Skipped      `json:"skipped"`
}

// A Side is the size of one of a comparison's samples.
type Side struct {
	Sessions  int   `json:"sessions"`
	ToolCalls int64 `json:"tool_calls"`
}

// A RateChange is one line of a comparison.
type RateChange struct {
	Kind     Kind             `json:"kind"`
	Title    string           `json:"title"`
	Tool     string           `json:"tool,omitempty"`
	Category failure.Category `json:"category,omitempty"`
	Change
}

// The kinds of rate that only a comparison has.
const (
	AllFailures   Kind = "all_failures"
	TokensPerTurn Kind = "tokens_per_turn"
	TokensPerLine Kind = "tokens_per_committed_line"
)

// Compare audits what the filter takes in two parts, split at a moment.
func Compare(ctx context.Context, source Source, filter Filter, at time.Time) (*Comparison, error) {
	earlier, later := filter, filter
	if filter.Until.IsZero() || at.Before(filter.Until) {
		earlier.Until = at
	}
	if at.After(filter.Since) {
		later.Since = at
	}
	var comparison *Comparison
	err := index.Use(ctx, source, func(x *index.Index) error {
		before, _, err := x.Select(earlier)
		if err != nil {
			return err
		}
		after, skipped, err := x.Select(later)
		if err == nil {
			comparison = compare(newTally(before), newTally(after))
			comparison.At, comparison.Skipped = at, skipped
		}
		return err
	})
	return comparison, err
}

func compare(before, after *tally) *Comparison {
	const kindsOfEachSide = 6
	kinds := first(kindsOfEachSide, before.failureKinds())
	for _, kind := range first(kindsOfEachSide, after.failureKinds()) {
		if !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	c := &Comparison{
		Version: version, Before: Side{len(before.sessions), before.calls.total}, After: Side{len(after.sessions), after.calls.total},
		TooSmall: min(len(before.sessions), len(after.sessions)) < MinSessions, Rates: []RateChange{},
	}
	later := after.comparables(kinds)
	for i, m := range before.comparables(kinds) {
		change := judge(newSample(m.events, m.chances, always), newSample(later[i].events, later[i].chances, always))
		if change.Before.Count+change.After.Count > 0 || m.Kind == AllFailures {
			c.Rates = append(c.Rates, RateChange{m.Kind, m.Title, m.Tool, m.Category, change})
		}
	}
	return c
}

func (t *tally) comparables(kinds []failureKind) []measure {
	measures := []measure{{Finding: Finding{Kind: AllFailures, Title: "All failures"}, events: &t.errors, chances: &t.calls}}
	for _, kind := range kinds {
		measures = append(measures, t.failureMeasure(kind))
	}
	return append(append(measures, t.measures()...),
		measure{Finding: Finding{Kind: TokensPerTurn, Title: "Tokens per turn"}, events: &t.tokens, chances: &t.turns},
		measure{Finding: Finding{Kind: TokensPerLine, Title: "Tokens per committed line"}, events: &t.tokensOfTheirAuthor, chances: &t.committedLines})
}
