package evidence

import (
	"time"

	"github.com/git-ctx/ctx/internal/agent"
)

// An agent in a container or a virtual machine may have a clock that runs ahead.
// Its edits would then seem to follow the commit that took them.

// measureClock returns how far ahead the log's clock is, going by its last step.
// Only a step in the future proves it, since a copy's file time can be anything.
func (l *logIndex) measureClock() time.Duration {
	now, stamped := time.Now(), l.lastStep.Add(l.head.Ahead)
	switch {
	case l.lastStep.IsZero():
	case l.lastStep.After(now.Add(clockSlack)):
		// Rounded up, so that the step comes before the write that logged it.
		return (max(stamped.Sub(l.Modified), stamped.Sub(now)) + time.Millisecond).Truncate(time.Millisecond)
	case !stamped.After(l.Modified) && !stamped.After(now):
		return 0 // the clock has been set right
	}
	return l.head.Ahead
}

// read is [agent.Scan] with the times that this machine's clock showed.
func (l *logIndex) read(log agent.Log, from agent.Cursor, yield func(agent.Segment) bool) (agent.Cursor, error) {
	ahead := l.head.Ahead
	if ahead == 0 {
		return agent.Scan(log, from, yield)
	}
	setBack := func(t *time.Time) {
		if !t.IsZero() {
			*t = t.Add(-ahead)
		}
	}
	return agent.Scan(log, from, func(segment agent.Segment) bool {
		for i := range segment.Session.Steps {
			step := &segment.Session.Steps[i]
			if setBack(&step.Time); step.Call != nil {
				setBack(&step.Call.Ended)
			}
		}
		for i := range segment.Session.Usage {
			setBack(&segment.Session.Usage[i].Time)
		}
		return yield(segment)
	})
}
