package notes

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/hint"
	"github.com/git-ctx/ctx/internal/journal"
	"github.com/git-ctx/ctx/internal/notetree"
)

const (
	// lockPatience bounds the wait for another writer, if ctx sets no earlier end.
	lockPatience = time.Minute
	// orphanedLock takes the place of notetree.StaleLock when the last writer is known to have been killed.
	orphanedLock = time.Second
	// writeAttempts bounds the tries against writers that ignore the store's lock.
	writeAttempts = 12
)

// errMoved means that a ref changed between reading and writing.
var errMoved = errors.New("another process keeps changing the notes")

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
	// Git starts up while this process waits. A write that began is read back even after ctx ends.
	v, err := s.view(context.WithoutCancel(ctx))
	if err != nil {
		return err
	}
	defer v.Close()
	waiting, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	unlock, interrupted, err := s.journal.Lock(waiting)
	if err != nil {
		return err
	}
	defer unlock()
	for interrupted && notetree.BreakLock(s.repo, Ref, orphanedLock) {
		if err := pause(waiting, 4); err != nil {
			return err
		}
	}
	w := writer{v, s.journal}
	if err := retry(ctx, writeAttempts, func() error { return w.flush(ctx) }); err != nil {
		return err
	}
	return work(w)
}

// retry repeats try while it fails with errMoved.
func retry(ctx context.Context, attempts int, try func() error) error {
	for attempt := 1; ; attempt++ {
		err := try()
		if !errors.Is(err, errMoved) || attempt == attempts || pause(ctx, attempt) != nil {
			return err
		}
	}
}

// pause waits longer with each attempt, and by chance, so that rivals part.
func pause(ctx context.Context, attempt int) error {
	select {
	case <-time.After(rand.N(4 * time.Millisecond << min(attempt, 7))):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// flush makes one attempt to store the journal's notes, and the ones that were lost.
func (w writer) flush(ctx context.Context) error {
	batches, err := w.journal.Pending()
	if err != nil {
		return err
	}
	tip, err := w.Tip(Ref)
	if err != nil {
		return err
	}
	writes, err := w.lost(ctx, tip)
	if err != nil {
		return err
	}
	for _, batch := range batches {
		writes = append(writes, batch.Writes...)
	}
	changed, err := w.merge(ctx, tip, writes)
	if err != nil {
		return err
	}
	contents, refused := encodeNotes(changed)
	if len(contents) > 0 {
		if tip.Commit, err = w.advance(ctx, tip, contents); err != nil {
			return err
		}
	}
	return errors.Join(w.journal.Done(batches, tip.Commit), refused)
}

// lost returns the writes that undo another program's damage. A ref that is gone
// altogether was deleted on purpose.
func (w writer) lost(ctx context.Context, tip notetree.Tip) ([]journal.Write, error) {
	last := w.journal.Tip()
	if tip.Commit == "" || last == tip.Commit || !git.IsID(last) {
		return nil, nil
	}
	known, err := w.Tip(last)
	if err != nil {
		return nil, err
	}
	commits, err := w.Lost(known, tip)
	if err == nil {
		var notes map[string]*Note
		if notes, err = w.readAt(ctx, known, commits); err == nil {
			var writes []journal.Write
			for commit, note := range notes {
				writes = append(writes, journal.Write{Commit: commit, Note: note.Bytes()})
			}
			return writes, nil
		}
	}
	if errors.Is(err, git.ErrMissing) {
		return nil, nil // git gc has taken the old state
	}
	return nil, err
}

// merge returns the notes that writes change.
func (w writer) merge(ctx context.Context, tip notetree.Tip, writes []journal.Write) (map[string]*Note, error) {
	// A power cut can leave anything in the journal.
	writes = slices.DeleteFunc(writes, func(write journal.Write) bool { return !git.IsID(write.Commit) })
	if len(writes) == 0 {
		return nil, nil
	}
	id := ledgerID(writes[0].Commit)
	commits := []string{id}
	for _, write := range writes {
		commits = append(commits, write.Commit)
	}
	stored, err := w.readAt(ctx, tip, distinct(commits))
	if err != nil {
		return nil, err
	}
	notes := map[string]*Note{}
	tombstones := []*Note{stored[id]}
	for _, write := range writes {
		note := Parse(write.Note)
		if earlier, seen := notes[write.Commit]; seen && !write.Replace {
			note = Merge(earlier, note)
		} else if stored[write.Commit] != nil && !write.Replace {
			note = Merge(stored[write.Commit], note)
		}
		notes[write.Commit], tombstones = note, append(tombstones, onlyTombstones(note))
	}
	notes[id] = Merge(tombstones...)
	ledger, err := w.ledgerFor(ctx, notes[id], len(writes))
	for commit, note := range notes {
		if notes[commit] = ledger.apply(note); notes[commit].Equal(stored[commit]) && (note.Len() > 0 || stored[commit] == nil || commit == id) {
			delete(notes, commit)
		}
	}
	return notes, err
}

// ledgerFor adds the fetched tombstones to the local ones, except for a single
// write: listing refs would cost every commit another process. Reading and
// publishing apply them in any case.
func (w writer) ledgerFor(ctx context.Context, local *Note, writes int) (ledger, error) {
	if writes == 1 {
		return newLedger(local), nil
	}
	_, fetched, err := w.everything(ctx)
	return newLedger(Merge(local, fetched.Note)), err
}

// encodeNotes returns the notes' bytes, and an error for each that it leaves out
// because it, or the note that it would overwrite unread, is too large.
func encodeNotes(notes map[string]*Note) (map[string][]byte, error) {
	contents := make(map[string][]byte, len(notes))
	var refused error
	for commit, note := range notes {
		if data := note.Bytes(); len(data) <= MaxSize && !note.oversized {
			contents[commit] = data
		} else {
			refused = errors.Join(refused, fmt.Errorf("the note of %s would be larger than %d MB", git.Short(commit), MaxSize>>20))
		}
	}
	return contents, refused
}

// advance moves the local ref from tip to a commit with the given notes, and reads it back.
func (w writer) advance(ctx context.Context, tip notetree.Tip, contents map[string][]byte) (string, error) {
	notetree.BreakLock(w.repo, Ref, notetree.StaleLock)
	commit, err := w.commit(ctx, notetree.Update{Base: tip, Notes: contents, Ref: Ref, Message: "Notes added by ctx"})
	now, readErr := w.Tip(Ref)
	switch {
	case readErr != nil:
		return "", readErr
	case err == nil && now.Commit == commit:
		return commit, nil
	case err == nil || now.Commit != tip.Commit:
		return "", errMoved
	case notetree.IsLockFailure(err):
		return "", hint.Wrap(contended{err}, "the note is kept, and the next ctx run stores it")
	}
	return "", fmt.Errorf("cannot store the note: %w", err)
}

// contended is a failure of git that counts as errMoved.
type contended struct{ error }

func (c contended) Is(target error) bool { return target == errMoved }
func (c contended) Unwrap() error        { return c.error }

func (w writer) commit(ctx context.Context, update notetree.Update) (id string, err error) {
	err = w.journal.WithScratch(func(stream *os.File) error {
		id, err = w.Write(ctx, update, stream)
		return err
	})
	return id, err
}
