package capture

import (
	"context"
	"errors"
	"time"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/outcome"
)

// diagnosisTime bounds the reading of logs that no commit has needed yet.
const diagnosisTime = 3 * time.Second

// A Diagnosis is the health of recording.
type Diagnosis struct {
	// Misses says, for each commit asked about, why it would have no note. The
	// caller knows which ones have.
	Misses   map[string]outcome.Miss
	Unknown  []string       // logs and tools that ctx does not understand, so that work goes unrecorded
	Warnings []string       // logs that cannot be read, and notes that are incomplete
	Queued   int            // commits that wait for more than a closing message
	Waiting  int            // commits that wait only for the end of a turn
	Logs     map[string]int // recent logs, by agent
}

// Diagnose explains recent commits. Call [Recorder.Settle] first.
func (r *Recorder) Diagnose(ctx context.Context, commits []git.Commit) Diagnosis {
	d := Diagnosis{Misses: map[string]outcome.Miss{}, Logs: map[string]int{}}
	w, _ := r.history.Watch()
	events := r.outcomes()
	for _, commit := range commits {
		d.Misses[commit.ID] = missOf(commit, events[commit.ID], w.Started)
		if event := events[commit.ID]; event.Cause == outcome.UnknownTool {
			d.Unknown = append(d.Unknown, "changes in "+git.Short(commit.ID)+" are not recorded: "+event.Detail)
		}
	}
	for _, entry := range r.queue.Entries() {
		if !entry.Urgent && entry.Stamp != 0 {
			d.Waiting++
			continue
		}
		d.Queued++
		if event := events[entry.Commit]; event.Cause != "" {
			d.Warnings = append(d.Warnings, git.Short(entry.Commit)+" is queued: "+event.Miss().Reason)
		}
	}
	r.diagnoseLogs(ctx, &d)
	return d
}

func missOf(commit git.Commit, event outcome.Outcome, started time.Time) outcome.Miss {
	cause := event.Cause
	switch nothingFound := cause == "" || cause == outcome.NoChange || cause == outcome.NoSession || cause == outcome.NoLogs; {
	case len(event.Sessions) > 0 && cause != outcome.Failed, event.Commit != "" && cause == "":
		cause = outcome.Removed
	case len(commit.Parents) > 1 && nothingFound:
		cause = outcome.Merge
	case cause != "":
	case started.IsZero() || !commit.Committer.When.After(started):
		cause = outcome.BeforeInit
	default:
		cause = outcome.Elsewhere
	}
	event.Cause = cause
	return event.Miss()
}

func (r *Recorder) diagnoseLogs(ctx context.Context, d *Diagnosis) {
	index := r.search(time.Now(), agent.Active(r.user)).Whole()
	for i, text := range describeProblems(index.Unlisted) {
		d.report(text, index.Unlisted[i].Err)
	}
	for _, log := range index.Logs() {
		d.Logs[log.Agent]++
	}
	ctx, cancel := context.WithTimeout(ctx, diagnosisTime)
	defer cancel()
	defer index.Save()
	_ = index.Update(ctx, nil) // the next run goes on from here
	for _, problem := range index.Problems(time.Time{}) {
		d.report(problem.String(), problem.Err)
	}
}

func (d *Diagnosis) report(text string, cause error) {
	if errors.Is(cause, agent.ErrUnknownLayout) {
		d.Unknown = append(d.Unknown, text)
	} else {
		d.Warnings = append(d.Warnings, text)
	}
}
