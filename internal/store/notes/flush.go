package notes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/journal"
	"github.com/git-ctx/ctx/internal/store/notetree"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// flush makes one attempt to store the journal's notes, and the ones that were lost.
func (w writer) flush(ctx context.Context) error {
	batches, err := w.journal.Pending()
	if err != nil {
		return err
	}
	tip, err := w.localTip(ctx)
	if err == nil && tip.Commit != w.journal.Tip() {
		tip, err = w.Unwrap(ctx, tip)
	}
	if err != nil {
		return err
	}
	writes, err := w.lost(ctx, tip)
	if err != nil && !errors.Is(err, git.ErrMissing) { // git gc may have taken the old state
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
	if err != nil {
		return nil, err
	}
	notes, err := w.readAt(ctx, known, commits)
	var writes []journal.Write
	for commit, note := range notes {
		writes = append(writes, journal.Write{Commit: commit, Note: note.Bytes()})
	}
	return writes, err
}

// merge returns the notes that writes change.
func (w writer) merge(ctx context.Context, tip notetree.Tip, writes []journal.Write) (map[string]*Note, error) {
	// A power cut can leave anything in the journal.
	writes = slices.DeleteFunc(writes, func(write journal.Write) bool { return !git.IsID(write.Commit) })
	if len(writes) == 0 {
		return nil, nil
	}
	id := ledgerID(cmp.Or(tip.Commit, writes[0].Commit))
	commits := []string{id}
	for _, write := range writes {
		commits = append(commits, write.Commit)
	}
	stored, err := w.readAt(ctx, tip, distinct(commits))
	if err != nil {
		return nil, err
	}
	notes := replay(writes, stored, id)
	ledger, err := w.ledgerFor(ctx, notes[id], len(writes))
	for commit, note := range notes {
		notes[commit] = ledger.apply(note)
		// A note with no readable line equals an empty one, yet can be removed.
		isRemoval := note.Len() == 0 && note.Damaged() == 0 && stored[commit] != nil
		if notes[commit].Equal(stored[commit]) && !isRemoval {
			delete(notes, commit)
		}
	}
	return notes, err
}

// replay returns the stored notes after the writes, with their tombstones copied to the ledger.
func replay(writes []journal.Write, stored map[string]*Note, ledgerID string) map[string]*Note {
	notes := maps.Clone(stored)
	tombstones := []*Note{stored[ledgerID]}
	for _, write := range writes {
		note := Parse(write.Note)
		tombstones = append(tombstones, onlyTombstones(note))
		if earlier := notes[write.Commit]; earlier != nil && !write.Replace {
			note = Merge(earlier, note)
		}
		notes[write.Commit] = note
	}
	notes[ledgerID] = Merge(tombstones...)
	return notes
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

func (w writer) commit(ctx context.Context, update notetree.Update) (id string, err error) {
	err = w.journal.WithScratch(func(stream *os.File) error {
		id, err = w.Write(ctx, update, stream)
		return err
	})
	return id, err
}
