package privacy

import (
	"context"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/notes"
)

// WithForks adds tombstones for the copies that other sessions have of what the
// tombstones name. A fork repeats its parent's steps under an id of its own.
func WithForks(ctx context.Context, repo *git.Repo, tombstones []notes.Tombstone) ([]notes.Tombstone, error) {
	spared, doomed := notes.SparedBy(tombstones), map[string]bool{} // by step: whether its whole session goes
	wholeSessions := map[string]bool{}
	for _, t := range tombstones {
		wholeSessions[fullName(t)] = t.Session != ""
	}
	err := eachDatedProse(ctx, repo, func(record notes.Record, session notes.Tombstone, step string) {
		if !spared(record) {
			doomed[step] = doomed[step] || wholeSessions[fullName(session)]
		}
	})
	if err != nil || len(doomed) == 0 {
		return tombstones, err
	}
	forks := map[string]notes.Tombstone{}
	err = eachDatedProse(ctx, repo, func(record notes.Record, session notes.Tombstone, step string) {
		whole, isDoomed := doomed[step]
		if !isDoomed || !spared(record) {
			return
		}
		fork := forks[fullName(session)]
		if end := record.Time().Add(time.Millisecond); !whole {
			fork.Records = append(fork.Records, record.ID)
		} else if end.After(fork.Before) {
			// All that came earlier is inherited too, and a later note may quote it.
			fork.Agent, fork.Session, fork.Before = session.Agent, session.Session, end
		}
		forks[fullName(session)] = fork
	})
	return append(tombstones, inOrder(forks)...), err
}

// eachDatedProse gives each record with its session, and a name for its step that
// is the same in any session. Some agents only count steps, so the time is part of it.
func eachDatedProse(ctx context.Context, repo *git.Repo, visit func(record notes.Record, session notes.Tombstone, step string)) error {
	return eachNote(ctx, repo, func(_ string, note *notes.Note) {
		for _, record := range note.Filter(notes.Record.IsProse).Records() {
			if parts := strings.SplitN(record.ID, "/", 3); len(parts) == 3 && !record.Time().IsZero() {
				program, id := record.Session()
				visit(record, notes.Tombstone{Agent: program, Session: id}, program+" "+parts[2]+" "+record.Time().String())
			}
		}
	})
}
