package notes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/git-ctx/ctx/internal/store/notetree"
)

// Forget adds tombstones, and applies all those in force to the local and the
// fetched notes. A ref with such prose anywhere in its history loses that
// history, and its reflog. Forget returns the blobs that held the prose: they
// stay in the object database until git prunes them.
func (s *Store) Forget(ctx context.Context, tombstones ...Tombstone) (blobs []string, err error) {
	if err := s.bury(ctx, tombstones); err != nil {
		return nil, err
	}
	held := map[string]bool{}
	err = s.locked(ctx, func(w writer) error {
		_, ledger, err := w.everything(ctx)
		if err != nil || ledger.Len() == 0 {
			return err
		}
		tracking, err := notetree.TrackingRefs(ctx, s.repo)
		for _, ref := range append([]string{Ref}, tracking...) {
			err = errors.Join(err, retry(ctx, writeAttempts, func() error { return w.cleanRef(ctx, ref, ledger, held) }))
		}
		return errors.Join(err, s.journal.DropDrafts())
	})
	return slices.Sorted(maps.Keys(held)), err
}

// bury stores tombstones in the local ledger, and with them the fetched ones.
// From then on no read shows their prose, whatever happens to the clean-up.
func (s *Store) bury(ctx context.Context, tombstones []Tombstone) error {
	v := s.view(ctx)
	defer v.Close()
	_, ledger, err := v.everything(ctx)
	if err != nil {
		return err
	}
	id, err := s.repo.Line(ctx, "hash-object", "-t", "tree", "--stdin")
	if err != nil {
		return err
	}
	note := Merge(ledger.Note)
	note.AddTombstone(tombstones...)
	return s.Add(ctx, map[string]*Note{id: note})
}

// cleanRef rids one ref of the prose that the ledger names, and adds the blobs that had it to held.
func (w writer) cleanRef(ctx context.Context, ref string, ledger ledger, held map[string]bool) error {
	tip, err := w.Tip(ref)
	if err != nil || tip.Commit == "" {
		return err
	}
	// What a partial clone has not downloaded needs no cleaning here.
	dirty, err := w.dirtyBlobs(ctx, ledger, []string{tip.Commit}, notetree.OnDisk)
	if err != nil {
		return err
	}
	earlier, err := notetree.Reflog(ctx, w.repo, ref)
	if err != nil {
		return err
	}
	logged, err := w.dirtyBlobs(ctx, ledger, append(earlier, "^"+tip.Commit), notetree.OnDisk)
	if err != nil || len(dirty)+len(logged) == 0 {
		return err
	}
	maps.Copy(held, dirty)
	maps.Copy(held, logged)
	if len(dirty) > 0 {
		if err := w.replaceHistory(ctx, ref, tip, ledger, dirty); err != nil {
			return err
		}
	}
	return notetree.ClearReflog(ctx, w.repo, ref)
}

func (w writer) replaceHistory(ctx context.Context, ref string, tip notetree.Tip, ledger ledger, dirty map[string]bool) error {
	update, err := w.rewrite(ctx, tip, ledger, dirty)
	if err != nil {
		return err
	}
	commit, err := w.commit(ctx, update)
	if err != nil {
		return err
	}
	if err := notetree.Reset(ctx, w.repo, ref, tip.Commit, commit); err != nil || ref != Ref {
		return contendedIfLocked(err)
	}
	return w.journal.Done(nil, commit)
}

// ForgetRemote adds tombstones, and applies all those in force to a remote's
// notes. If their history holds such prose, one commit replaces it. This is the
// only forced push, and it has a lease: a note pushed meanwhile is kept.
// Call [Store.Forget] afterwards, for the copy that this fetched.
func (s *Store) ForgetRemote(ctx context.Context, remote Remote, tombstones ...Tombstone) (rewritten bool, err error) {
	if err := s.bury(ctx, tombstones); err != nil {
		return false, err
	}
	v := s.view(ctx)
	defer v.Close()
	err = s.exchange(ctx, v, remote, func(tip notetree.Tip) error {
		update, err := v.cleanRemote(ctx, tip)
		if rewritten = update.Root; err == nil && len(update.Notes) > 0 {
			_, err = s.push(ctx, remote, update)
		}
		return err
	})
	return rewritten && err == nil, err
}

// cleanRemote returns the update that a remote needs, if any.
func (v view) cleanRemote(ctx context.Context, tip notetree.Tip) (notetree.Update, error) {
	_, ledger, err := v.everything(ctx)
	if err != nil || tip.Commit == "" || ledger.Len() == 0 {
		return notetree.Update{}, err
	}
	theirs, err := v.tombstones(ctx, tip)
	if err != nil {
		return notetree.Update{}, err
	}
	dirty, err := v.dirtyBlobs(ctx, ledger, []string{tip.Commit}, notetree.Anywhere)
	if err != nil {
		return notetree.Update{}, err
	}
	unseen, err := v.IsCutShort(ctx, tip) // what was not fetched may hold the text
	replace := unseen || len(dirty) > 0
	if err != nil || !replace && ledger.without(theirs).Len() == 0 {
		return notetree.Update{}, err
	}
	update, err := v.rewrite(ctx, tip, ledger, dirty)
	if err == nil {
		update.Notes[ledgerID(tip.Commit)], update.Root = ledger.Bytes(), replace
	}
	return update, err
}

// dirtyBlobs returns the blobs in the history of notes commits that hold prose which must go.
func (v view) dirtyBlobs(ctx context.Context, ledger ledger, commits []string, where notetree.Whereabouts) (map[string]bool, error) {
	blobs, err := notetree.History(ctx, v.repo, commits, where)
	if err != nil {
		return nil, err
	}
	return v.dirtyAmong(ledger, blobs)
}

func (v view) dirtyAmong(ledger ledger, blobs []string) (map[string]bool, error) {
	dirty := map[string]bool{}
	for _, blob := range blobs {
		object, err := v.Blob(blob, MaxSize)
		if err != nil {
			return nil, err
		}
		if HoldsForgotten(object.Data, ledger.spared) {
			dirty[blob] = true
		}
	}
	return dirty, nil
}

// rewrite returns the update that replaces tip and its history with one clean commit.
func (v view) rewrite(ctx context.Context, tip notetree.Tip, ledger ledger, dirty map[string]bool) (notetree.Update, error) {
	notes, err := v.cleaned(ctx, tip, ledger, dirty)
	if err != nil {
		return notetree.Update{}, err
	}
	contents, err := encodeNotes(notes)
	if err != nil {
		return notetree.Update{}, fmt.Errorf("cannot remove the text: %w", err)
	}
	return notetree.Update{Base: tip, Notes: contents, Root: true, Message: "Notes rewritten by ctx, without forgotten text"}, nil
}

// scrubbed returns a clean version of each note of tip that needs one.
func (v view) scrubbed(ctx context.Context, tip notetree.Tip, ledger ledger) (map[string]*Note, error) {
	var blobs []string
	err := notetree.List(ctx, v.repo, tip.Commit, func(_, blob string) { blobs = append(blobs, blob) })
	blobs = distinct(blobs)
	if err = errors.Join(err, v.repo.PrefetchBlobs(ctx, blobs)); err != nil {
		return nil, err
	}
	dirty, err := v.dirtyAmong(ledger, blobs)
	if err != nil {
		return nil, err
	}
	return v.cleaned(ctx, tip, ledger, dirty)
}

// cleaned returns a clean version of each note of tip that is in a dirty blob.
func (v view) cleaned(ctx context.Context, tip notetree.Tip, ledger ledger, dirty map[string]bool) (map[string]*Note, error) {
	var commits []string
	listErr := notetree.List(ctx, v.repo, tip.Commit, func(commit, blob string) {
		if dirty[blob] {
			commits = append(commits, commit)
		}
	})
	notes, err := v.readAt(ctx, tip, distinct(commits))
	return ledger.applyToEach(notes), cmp.Or(listErr, err)
}
