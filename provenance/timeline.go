package provenance

import (
	"slices"
	"strings"
	"time"
)

// An event is a call that may have changed files.
type event struct {
	session int // index into Input.Sessions
	index   int // into the session's steps
	step    *Step
	ended   time.Time // zero if the call is not known to have ended
}

// timeline returns the calls that can explain the commit, in time order.
func timeline(in Input) []event {
	var events []event
	for s, session := range in.Sessions {
		steps, until := session.Steps, in.Until
		if at := slices.IndexFunc(steps, func(step Step) bool { return made(step, in.Commit) }); at >= 0 {
			steps, until = steps[:at+1], time.Time{}
		}
		for i := range steps {
			step := &steps[i]
			if !mayWrite(step.Call) || !until.IsZero() && step.Time.After(until) {
				continue
			}
			if last := len(events) - 1; last >= 0 && events[last].session == s && retries(step.Call, events[last].step.Call) {
				events = events[:last]
			}
			events = append(events, event{s, i, step, endOf(session.Steps, i)})
		}
	}
	slices.SortStableFunc(events, func(a, b event) int { return a.step.Time.Compare(b.step.Time) })
	return events
}

func made(step Step, commit string) bool {
	return step.Call != nil && step.Call.Commit != "" && strings.HasPrefix(commit, step.Call.Commit)
}

// mayWrite leaves out failures, except commands that ran: one that writes a
// file and then fails a test has still written the file.
func mayWrite(call *Call) bool {
	switch {
	case call == nil:
		return false
	case call.Outcome == Failed:
		return call.Action == ActionCommand && call.ExitCode != 0
	}
	return call.Action == ActionCommand || len(call.Edits) > 0
}

// retries reports whether a call repeats a command that failed, as it does when a
// sandbox refused the first try.
func retries(call, before *Call) bool {
	return before.Outcome == Failed && call.Action == ActionCommand && call.Target == before.Target && len(before.Edits) == 0
}

// endOf returns when a call ended. If the log does not say, the agent's next
// step is the best bound, unless a person had the time to act before it.
func endOf(steps []Step, i int) time.Time {
	switch call := steps[i].Call; {
	case call.Outcome == Pending:
		return time.Time{}
	case call.Ended.IsZero() && i+1 < len(steps) && steps[i+1].Kind != Prompt:
		return steps[i+1].Time
	default:
		return call.Ended
	}
}
