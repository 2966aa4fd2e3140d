package notes

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/store/journal"
	"github.com/git-ctx/ctx/internal/store/notetree"
)

const (
	// lockPatience bounds the wait for another writer, if ctx sets no earlier end.
	lockPatience = time.Minute
	// orphanedLock takes the place of notetree.StaleLock when the last writer was killed, or git is about to need the ref.
	orphanedLock = time.Second
	// writeAttempts bounds the tries against writers that ignore the store's lock.
	writeAttempts = 12
)

// Add joins each note to the one that its commit has. The notes go to a journal
// first: after a failure or a kill, the next write or [Store.Recover] stores them.
func (s *Store) Add(ctx context.Context, notes map[string]*Note) error {
	return s.submit(ctx, notes, false)
}

// Replace is [Store.Add], except that it discards each commit's local note. A
// nil or empty note removes it. Fetched copies stay, and so do tombstones.
func (s *Store) Replace(ctx context.Context, notes map[string]*Note) error {
	return s.submit(ctx, notes, true)
}

// Recover finishes interrupted writes, and restores notes that another program
// overwrote. What a person removed with git notes stays removed. Every write
// does the same.
func (s *Store) Recover(ctx context.Context) error {
	if _, err := os.Stat(string(s.journal)); errors.Is(err, os.ErrNotExist) {
		return nil
	}
	return s.locked(ctx, func(writer) error { return nil })
}

func (s *Store) submit(ctx context.Context, notes map[string]*Note, replace bool) error {
	commits := slices.Sorted(maps.Keys(notes))
	if err := checkCommits(commits); err != nil {
		return err
	}
	var writes []journal.Write
	for _, commit := range commits {
		if note := notes[commit]; replace || note.Len() > 0 {
			writes = append(writes, journal.Write{Commit: commit, Replace: replace, Note: note.Bytes()})
		}
	}
	if len(writes) == 0 {
		return nil
	}
	if err := s.journal.Append(writes); err != nil {
		return fmt.Errorf("cannot store the note: %w", err)
	}
	return s.Recover(ctx)
}

// A writer holds the store's lock.
type writer struct {
	view
	journal journal.Journal
}

// locked takes the lock, empties the journal into git, and then calls work.
func (s *Store) locked(ctx context.Context, work func(writer) error) error {
	// A write that began is read back even after ctx ends.
	v := s.view(context.WithoutCancel(ctx))
	defer v.Close()
	waiting, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	unlock, interrupted, err := s.journal.Lock(waiting)
	if err != nil {
		return err
	}
	defer unlock()
	if interrupted {
		if err := s.breakLocks(waiting, Ref); err != nil {
			return err
		}
	}
	w := writer{v, s.journal}
	if err := w.restoreRefs(ctx, notetree.Inspect(s.repo).Broken...); err != nil {
		return err
	}
	if err := retry(ctx, writeAttempts, func() error { return w.flush(ctx) }); err != nil {
		return err
	}
	return work(w)
}
