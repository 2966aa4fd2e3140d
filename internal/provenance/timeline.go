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
	awaited bool      // it has no result, and may be waiting for a person's consent
	blind   bool      // its log has no results at all
}

// precedes reports whether an event is no later than another. One log's order beats its clock.
func (e event) precedes(other event) bool {
	if e.session == other.session {
		return e.index <= other.index
	}
	return !e.step.Time.After(other.step.Time)
}

// timeline returns the calls that can explain the commit, in time order.
func timeline(in Input) []event {
	var events []event
	for s, session := range in.Sessions {
		steps, until := session.Steps, in.Until
		if at := slices.IndexFunc(steps, func(step Step) bool { return made(step, in.Commit) }); at >= 0 {
			steps, until = steps[:at+1], time.Time{}
		}
		// In a log without results, only the agent's next words show that a call is over.
		blind, spoke := !slices.ContainsFunc(session.Steps, hasResult), -1
		for i, step := range session.Steps {
			if blind && (step.Kind == Message || step.Kind == Closing) {
				spoke = i
			}
		}
		for i := range steps {
			step := &steps[i]
			if !mayWrite(step.Call) || !until.IsZero() && step.Time.After(until) {
				continue
			}
			if last := len(events) - 1; last >= 0 && events[last].session == s && retries(step.Call, events[last].step.Call) {
				events = events[:last]
			}
			events = append(events, event{s, i, step, endOf(session.Steps, i), step.Call.Outcome == Pending && i > spoke, blind})
		}
	}
	slices.SortStableFunc(events, func(a, b event) int { return a.step.Time.Compare(b.step.Time) })
	return events
}

func hasResult(step Step) bool { return step.Call != nil && step.Call.Outcome != Pending }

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
