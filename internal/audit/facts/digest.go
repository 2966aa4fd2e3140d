package facts

import (
	"github.com/git-ctx/ctx/internal/audit/failure"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/provenance/cost"
)

const (
	// LoopLength is the number of failures in a row that make a retry loop.
	LoopLength = 3
	// SlowCall is the duration, in milliseconds, from which a call is slow.
	SlowCall = 30_000
	// DayLength is a day in milliseconds. Days are counted in UTC.
	DayLength = 24 * 60 * 60 * 1000
)

// A Digest is a session's rows, added up as far as any report allows. A repeated
// audit reads these in place of the rows.
type Digest struct {
	Turns []TurnGroup
	Calls []CallGroup
}

// A TurnGroup is the sum of a day's turns with one model.
type TurnGroup struct {
	Day       int64 // since 1970; 0 if unknown
	Model     string
	Requested string // only if it differs
	Count     int64
	provenance.Tokens
	cost.Price
}

// A CallGroup is the sum of a day's calls of one kind.
type CallGroup struct {
	Day                          int64
	Tool, Target                 string
	Category                     failure.Category
	Cause                        failure.Cause
	Marks                        Mark
	Count, Timed, TotalMS, MaxMS int64
}

// A Mark is a set of things that are true of a call.
type Mark int64

// The marks.
const (
	Edit Mark = 1 << iota
	Headless
	ReportedDone
	Outside
	LoopStart  // the failure that made a loop
	LoopRepeat // any after that
	Slow       // a subagent's task is never slow: it is meant to be long
)

// Has reports whether the set holds a mark.
func (m Mark) Has(mark Mark) bool { return m&mark != 0 }

func (m Mark) when(holds bool) Mark {
	if holds {
		return m
	}
	return 0
}

func (c Call) marks() Mark {
	return Edit.when(c.Action == provenance.ActionEdit) | Headless.when(c.Headless) | ReportedDone.when(c.ReportedDone) |
		Outside.when(c.Outside) | LoopStart.when(c.Attempt == LoopLength) | LoopRepeat.when(c.Attempt > LoopLength) |
		Slow.when(c.Duration >= SlowCall && c.Action != provenance.ActionDelegate)
}

// Digest adds up the rows.
func (r Rows) Digest() Digest {
	var turns grouper[TurnGroup]
	for _, turn := range r.Turns {
		kind := TurnGroup{Day: turn.Time / DayLength, Model: turn.Model, Price: cost.Price{Basis: turn.Basis, AtLeast: turn.AtLeast}}
		if turn.Mismatch {
			kind.Requested = turn.Requested
		}
		group := turns.of(kind)
		group.Count++
		group.Tokens = group.Add(turn.Tokens)
		group.Nano += turn.Nano
	}
	var calls grouper[CallGroup]
	for _, call := range r.Calls {
		kind := CallGroup{Day: call.Time / DayLength, Tool: call.Tool, Category: call.Category, Cause: call.Cause, Marks: call.marks()}
		if call.Category != "" || kind.Marks.Has(Slow|Outside) {
			kind.Target = call.Target
		}
		group := calls.of(kind)
		group.Count++
		if call.Duration > 0 {
			group.Timed++
			group.TotalMS += call.Duration
			group.MaxMS = max(group.MaxMS, call.Duration)
		}
	}
	return Digest{turns.groups, calls.groups}
}

type grouper[Group comparable] struct {
	groups []Group
	places map[Group]int
}

// of returns the group that began as kind.
func (g *grouper[Group]) of(kind Group) *Group {
	i, seen := g.places[kind]
	if !seen {
		if g.places == nil {
			g.places = map[Group]int{}
		}
		i, g.places[kind] = len(g.groups), len(g.groups)
		g.groups = append(g.groups, kind)
	}
	return &g.groups[i]
}
