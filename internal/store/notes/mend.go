package notes

import (
	"context"
	"time"

	"github.com/git-ctx/ctx/internal/store/notetree"
)

// Mend repairs the refs of the notes, local and fetched, that a crash left empty or
// locked, and that would make git's amend, rebase or pull fail. Where all is well
// it starts no process and writes nothing.
func (s *Store) Mend(ctx context.Context) error {
	damage := notetree.Inspect(s.repo)
	if len(damage.Broken)+len(damage.Locked) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	// Once no ctx is writing, a lock is git's, which holds one for a moment only.
	unlock, _, err := s.journal.Lock(ctx)
	if err != nil {
		return err
	}
	err = s.breakLocks(ctx, damage.Locked...)
	if unlock(); err != nil {
		return err
	}
	return s.Recover(ctx)
}

// breakLocks waits for each lock to go, or to be old enough to remove.
func (s *Store) breakLocks(ctx context.Context, refs ...string) error {
	for _, ref := range refs {
		for notetree.BreakLock(s.repo, ref, orphanedLock) {
			if err := pause(ctx, 4); err != nil {
				return err
			}
		}
	}
	return nil
}

// restoreRefs runs to its end, since the next write needs the same.
func (w writer) restoreRefs(ctx context.Context, refs ...string) error {
	for _, ref := range refs {
		spare := "" // the next fetch brings a remote's notes again
		if ref == Ref {
			spare = w.journal.Tip()
		}
		if err := notetree.Restore(context.WithoutCancel(ctx), w.repo, ref, spare); err != nil {
			return err
		}
	}
	return nil
}

// localTip restores the ref first if it names a commit that is gone.
func (w writer) localTip(ctx context.Context) (notetree.Tip, error) {
	tip, err := w.Tip(Ref)
	if err != nil || tip.Commit != "" || !notetree.HasFile(w.repo, Ref) {
		return tip, err
	}
	if err := w.restoreRefs(ctx, Ref); err != nil {
		return tip, err
	}
	return w.Tip(Ref)
}
