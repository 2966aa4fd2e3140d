package web

import (
	"fmt"
	"time"

	"github.com/git-ctx/ctx/internal/intent"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
)

// A lane is a sort of step, and a row of the timeline.
type lane string

const (
	promptLane  lane = "prompt"
	proseLane   lane = "prose"
	lookLane    lane = "look"
	editLane    lane = "edit"
	commandLane lane = "command"
)

var lanes = []struct {
	lane
	label string
}{{promptLane, "prompts"}, {proseLane, "thinks, says"}, {lookLane, "other calls"}, {editLane, "edits"}, {commandLane, "commands"}}

func laneOf(step query.Step) lane {
	switch {
	case intent.IsPersons(*step.Step):
		return promptLane
	case step.Call == nil:
		return proseLane
	case step.Call.Action == provenance.ActionEdit:
		return editLane
	case step.Call.Action == provenance.ActionCommand:
		return commandLane
	}
	return lookLane
}

// A step is as wide as the time until the next, within these bounds, so that a
// night's pause does not squeeze the work into a corner.
const (
	narrowest = 4 * time.Second
	widest    = 30 * time.Second
)

// A timeline places steps by time, in the lanes that have any.
type timeline struct {
	Lanes      []timelineLane
	Start, End string
}

type timelineLane struct {
	Label string
	Marks []timelineMark
}

type timelineMark struct {
	*stepView
	X, Middle, Width string
}

func newTimeline(steps []stepView) timeline {
	starts := make([]time.Duration, len(steps)+1)
	for i, step := range steps {
		width := narrowest
		if i+1 < len(steps) && !step.Time.IsZero() {
			width = min(max(steps[i+1].Time.Sub(step.Time), narrowest), widest)
		}
		starts[i+1] = starts[i] + width
	}
	percent := func(d time.Duration) string {
		return fmt.Sprintf("%.3f%%", 100*d.Seconds()/starts[len(steps)].Seconds())
	}
	marks := map[lane][]timelineMark{}
	for i, step := range steps {
		width := (starts[i+1] - starts[i]) * 9 / 10
		marks[step.Lane] = append(marks[step.Lane], timelineMark{&steps[i], percent(starts[i]), percent(starts[i] + width/2), percent(width)})
	}
	t := timeline{Start: steps[0].Clock, End: steps[len(steps)-1].Clock}
	for _, l := range lanes {
		if marks[l.lane] != nil {
			t.Lanes = append(t.Lanes, timelineLane{l.label, marks[l.lane]})
		}
	}
	return t
}
