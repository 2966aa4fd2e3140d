package capture

import (
	"context"
	"time"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/state"
)

// diagnosisTime bounds the reading of logs that no commit has needed yet.
const diagnosisTime = 3 * time.Second

// A Diagnosis is the health of recording.
type Diagnosis struct {
	// Misses says, for each commit asked about, why it would have no note. The
	// caller knows which ones have.
	Misses   map[string]Miss
	Warnings []string       // logs that cannot be read, and notes that are incomplete
	Queued   int            // commits that wait for more than a closing message
	Waiting  int            // commits that wait only for the end of a turn
	Logs     map[string]int // recent logs, by agent
}

// Diagnose explains recent commits. Call [Recorder.Settle] first.
func (r *Recorder) Diagnose(ctx context.Context, commits []git.Commit) Diagnosis {
	d := Diagnosis{Misses: map[string]Miss{}, Logs: map[string]int{}}
	var w watch
	state.Load(r.watchPath(), &w)
	events := r.outcomes()
	for _, commit := range commits {
		d.Misses[commit.ID] = missOf(commit, events[commit.ID], w.Started)
	}
	for _, entry := range r.queue.Entries() {
		if !entry.Urgent && entry.Stamp != 0 {
			d.Waiting++
			continue
		}
		d.Queued++
		if event := events[entry.Commit]; event.Cause != "" {
			d.Warnings = append(d.Warnings, git.Short(entry.Commit)+" is queued: "+explainMiss(Cause(event.Cause), event.Detail).Reason)
		}
	}
	r.diagnoseLogs(ctx, &d)
	return d
}

func missOf(commit git.Commit, event state.Event, started time.Time) Miss {
	cause := Cause(event.Cause)
	switch nothingFound := cause == "" || cause == CauseNoChange || cause == CauseNoSession || cause == CauseNoLogs; {
	case len(event.Sessions) > 0 && cause != CauseFailed, event.Commit != "" && cause == "":
		cause = CauseRemoved
	case len(commit.Parents) > 1 && nothingFound:
		cause = CauseMerge
	case cause != "":
	case started.IsZero() || !commit.Committer.When.After(started):
		cause = CauseBeforeInit
	default:
		cause = CauseElsewhere
	}
	return explainMiss(cause, event.Detail)
}

func (r *Recorder) diagnoseLogs(ctx context.Context, d *Diagnosis) {
	logs, problems := r.findLogsAndProblems(time.Now().Add(-horizon), agent.Active(r.user))
	d.Warnings = append(d.Warnings, describeProblems(problems)...)
	for _, log := range logs {
		d.Logs[log.Agent]++
	}
	ctx, cancel := context.WithTimeout(ctx, diagnosisTime)
	defer cancel()
	index := r.openIndex(logs)
	defer index.Save()
	_ = index.Update(ctx, nil) // the next run goes on from here
	for _, problem := range index.Problems(time.Time{}) {
		d.Warnings = append(d.Warnings, problem.String())
	}
}
