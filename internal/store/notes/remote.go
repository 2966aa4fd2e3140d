package notes

import (
	"context"
	"errors"

	"github.com/git-ctx/ctx/internal/store/notetree"
)

const (
	// remoteAttempts bounds the tries against others who push at the same time.
	remoteAttempts = 40
	// refusalLimit bounds them while nobody else gets through.
	refusalLimit = 3
)

// A Remote is a repository with which notes are exchanged.
type Remote struct {
	Name       string // a configured remote, or a URL; it also names the tracking ref
	URL        string // if set, it is contacted in place of Name
	Unattended bool   // fail, and do not ask, when a password is needed
}

// Fetch brings a remote's notes, so that [Store.Read] sees them. They go to
// refs/notes/remotes/NAME/ctx, and the local notes do not change. A remote
// without notes is no error.
func (s *Store) Fetch(ctx context.Context, remote Remote) error {
	return retry(ctx, writeAttempts, func() error {
		return contendedIfLocked(notetree.Remote(remote).Fetch(ctx, s.repo))
	})
}

// exchange calls send with the remote's tip, and again with each new tip for as
// long as someone else's push gets in first.
func (s *Store) exchange(ctx context.Context, v view, remote Remote, send func(tip notetree.Tip) error) error {
	var refusal error
	var refusedAt notetree.Tip
	repeats := 0
	return retry(ctx, remoteAttempts, func() error {
		// Never on an old copy of the tip: it would bring back a history that was deleted.
		if err := s.Fetch(ctx, remote); err != nil {
			return err
		}
		tip, err := v.Tip(notetree.TrackingRef(remote.Name))
		if err != nil {
			return err
		}
		// A refusal that recurs on the same tip is the remote's policy, and no race.
		if repeats++; refusal == nil || tip != refusedAt {
			repeats = 0
		} else if repeats == refusalLimit {
			return refusal
		}
		if err = send(tip); errors.Is(err, notetree.ErrRejected) {
			refusal, refusedAt = err, tip
			return contended{err}
		}
		return err
	})
}

// push builds a commit on the remote's tip, so no local history leaves, and sends it.
func (s *Store) push(ctx context.Context, remote Remote, update notetree.Update) (commit string, err error) {
	err = s.locked(ctx, func(w writer) error {
		commit, err = w.commit(ctx, update)
		return err
	})
	if err != nil {
		return "", err
	}
	lease := ""
	if update.Root {
		lease = update.Base.Commit
	}
	return commit, notetree.Remote(remote).Push(ctx, s.repo, commit, lease)
}
