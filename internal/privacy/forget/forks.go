package forget

import (
	"context"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/archive"
	"github.com/git-ctx/ctx/internal/store/notes"
)

// withForks adds tombstones for the copies that other sessions have of what the
// tombstones name: a fork repeats its parent's steps under an id of its own. One
// tombstone has the steps' marks, which also reach forks that are elsewhere or still
// to come. The archive cuts a log only by time, and so may need more.
func withForks(ctx context.Context, repo *git.Repo, tombstones []notes.Tombstone) (all, archiveOnly []notes.Tombstone, err error) {
	scope, whole, agents := agent.Scope{Dirs: repo.WorkTreeRoots()}, map[string]bool{}, map[string]bool{}
	for _, t := range tombstones {
		if t.Session != "" {
			whole[fullName(t)], agents[t.Agent], scope.Sessions = true, true, append(scope.Sessions, t.Session)
		}
	}
	var ofSessions, ofRecords notes.Tombstone
	spared := notes.SparedBy(tombstones)
	err = eachDatedProse(ctx, repo, func(record notes.Record, session notes.Tombstone) {
		if whole[fullName(session)] {
			ofSessions.Records = append(ofSessions.Records, record.StepMark())
		} else if !spared(record) {
			agents[session.Agent], ofRecords.Records = true, append(ofRecords.Records, record.StepMark())
		}
	})
	if err != nil {
		return nil, nil, err
	}
	logs, _ := archive.Find(repo.Env, scope) // a log that cannot be found gives nothing back either
	logs = slices.DeleteFunc(logs, func(log agent.Log) bool { return !agents[log.Agent] })
	ofSessions.Records = append(ofSessions.Records, archive.Marks(ctx, slices.DeleteFunc(slices.Clone(logs), func(log agent.Log) bool {
		return !whole[fullName(notes.Tombstone{Agent: log.Agent, Session: log.Session})]
	}))...)
	all = slices.Clone(tombstones)
	if marks := slices.Concat(ofSessions.Records, ofRecords.Records); len(marks) > 0 {
		slices.Sort(marks)
		all = append(all, notes.Tombstone{Records: slices.Compact(marks)})
	}
	if len(ofRecords.Records) > 0 {
		archiveOnly = archive.Forks(ctx, logs, all)
	}
	if len(whole) == 0 {
		return all, archiveOnly, ctx.Err()
	}
	sessions := slices.DeleteFunc(slices.Clone(tombstones), func(t notes.Tombstone) bool { return t.Session == "" })
	noted, err := notedForks(ctx, repo, sessions, ofSessions)
	return slices.Concat(all, noted, archive.Forks(ctx, logs, append(sessions, ofSessions))), archiveOnly, err
}

// notedForks finds the forks of sessions in the notes, where their logs may be out of
// reach. All that came before a copied step is inherited too, and so is the title.
func notedForks(ctx context.Context, repo *git.Repo, sessions []notes.Tombstone, marks notes.Tombstone) ([]notes.Tombstone, error) {
	forks, isOthers, isUnmarked := map[string]notes.Tombstone{}, notes.SparedBy(sessions), notes.SparedBy([]notes.Tombstone{marks})
	err := eachDatedProse(ctx, repo, func(record notes.Record, fork notes.Tombstone) {
		fork.Before = record.Time().Add(time.Millisecond)
		if isOthers(record) && !isUnmarked(record) && fork.Before.After(forks[fullName(fork)].Before) {
			forks[fullName(fork)] = fork
		}
	})
	return inOrder(forks), err
}

func eachDatedProse(ctx context.Context, repo *git.Repo, visit func(record notes.Record, session notes.Tombstone)) error {
	return eachNote(ctx, repo, func(_ string, note *notes.Note) {
		for _, record := range note.Records() {
			if record.IsProse() && !record.Time().IsZero() {
				visit(record, sessionOf(record))
			}
		}
	})
}
