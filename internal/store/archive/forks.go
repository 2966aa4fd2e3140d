package archive

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/store/notes"
)

// Marks returns those of the steps in a session's logs, by which its forks are known.
func Marks(ctx context.Context, logs []agent.Log) (marks []string) {
	eachStep(ctx, logs, func(log agent.Log, step provenance.Step) {
		marks = append(marks, notes.StepMark(log.Agent, step.ID, step.Time))
		if step.Kind == provenance.Prompt {
			marks = append(marks, notes.StepMark(log.Agent, "", step.Time)) // a copy may get a new id
		}
	})
	return marks
}

// eachStep visits the steps that have a time, as far as the logs can be read.
func eachStep(ctx context.Context, logs []agent.Log, visit func(agent.Log, provenance.Step)) {
	for _, log := range logs {
		log.Brief = true
		_, _ = agent.Scan(log, agent.Cursor{}, func(segment agent.Segment) bool {
			for _, step := range segment.Session.Steps {
				if !step.Time.IsZero() {
					visit(log, step)
				}
			}
			return ctx.Err() == nil
		})
	}
}

// Forks returns a tombstone for the copied beginning of each log that repeats what
// the tombstones name.
func Forks(ctx context.Context, logs []agent.Log, tombstones []notes.Tombstone) (forks []notes.Tombstone) {
	forgotten := ledger{}
	forgotten.bury(tombstones)
	for _, log := range logs {
		if end := forgotten.endOfCopies(ctx, log); !end.IsZero() {
			forks = append(forks, notes.Tombstone{Agent: log.Agent, Session: sessionOf(log), Before: end})
		}
	}
	return forks
}

// endOfCopies returns when a fork of a forgotten session began its own work, or
// zero for another log. It reads the records themselves, since a reader may pass over
// copies. A fork goes its own way with a prompt.
func (l ledger) endOfCopies(ctx context.Context, log agent.Log) time.Time {
	if len(l) == 0 || log.Thread != "" || l.hasAll(notes.SessionKey(log.Agent, sessionOf(log))) {
		return time.Time{}
	}
	var prompts []time.Time
	eachStep(ctx, []agent.Log{log}, func(_ agent.Log, step provenance.Step) {
		if step.Kind == provenance.Prompt && step.Thread == "" {
			prompts = append(prompts, step.Time)
		}
	})
	input, err := original{log: log}.open()
	if err != nil {
		return time.Time{} // what cannot be read is not kept either
	}
	var lastCopy, last time.Time
	_ = errors.Join(eachLine(input, func(record []byte, _ bool) error {
		when := timeOf(record)
		if when.After(last) {
			last = when
		}
		if when.After(lastCopy) && l.isCopy(log.Agent, record, when, len(prompts) == 0 || when.Before(prompts[0])) {
			lastCopy = when
		}
		return ctx.Err()
	}), input.Close())
	if lastCopy.IsZero() {
		return lastCopy
	}
	if own := slices.IndexFunc(prompts, lastCopy.Before); own >= 0 {
		return prompts[own].Truncate(time.Millisecond)
	}
	return last.Add(time.Millisecond)
}

// isCopy reports whether a record names a forgotten session as its source, or has
// a forgotten step's mark. Before the log's own prompts, a prompt's time is enough.
func (l ledger) isCopy(agentName string, record []byte, when time.Time, early bool) (found bool) {
	for _, source := range gjson.GetManyBytes(record, "requestSessionId", "forkedFrom.sessionId", "payload.forked_from_id") {
		found = found || source.Str != "" && l.hasAll(notes.SessionKey(agentName, source.Str))
	}
	eachField(record, func(f field) {
		if name := strings.ToLower(f.name); !found && !f.isName && f.value.Str != "" && strings.HasSuffix(name, "id") && !strings.Contains(name, "parent") {
			found = l.hasAll(notes.StepMark(agentName, f.value.Str, when))
		}
	})
	return found || early && l.hasAll(notes.StepMark(agentName, "", when))
}

// heedForks adds to the ledger what a session has copied from forgotten ones.
func (s *session) heedForks(ctx context.Context, projects policy) {
	for _, log := range s.logs {
		if end := s.heed(projects).endOfCopies(ctx, log); !end.IsZero() {
			s.heed(policy{{forgotten: ledger{s.name.key(): end}}})
		}
	}
}
