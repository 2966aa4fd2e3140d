package forget

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"

	"github.com/git-ctx/ctx/internal/audit/index"
	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/privacy"
	"github.com/git-ctx/ctx/internal/store/archive"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/store/notetree"
)

// erasedFile holds a digest of the tombstones that sync last applied.
const erasedFile = "erased"

// A SyncResult says what [Sync] did.
type SyncResult struct {
	privacy.SyncResult
	Erased  bool  // whether a teammate's tombstones removed text here
	Remains error // says which copies are still on this disk, with a hint
}

// Sync is [privacy.Sync], and then erases here what was forgotten elsewhere.
func Sync(ctx context.Context, repo *git.Repo, cfg config.Config, options privacy.SyncOptions) (result SyncResult, err error) {
	if result.SyncResult, err = privacy.Sync(ctx, repo, cfg, options); result.Answered && !options.DryRun {
		err = errors.Join(err, result.applyTombstones(ctx, repo))
	}
	return result, err
}

// applyTombstones reads the notes' whole history, so it does that only when there
// are new tombstones, or the remote's history was replaced.
func (r *SyncResult) applyTombstones(ctx context.Context, repo *git.Repo) error {
	tombstones, err := notes.In(repo).Tombstones(ctx)
	if err != nil || len(tombstones) == 0 {
		return err
	}
	roots, err := repo.Run(ctx, "rev-list", "--max-parents=0", "--ignore-missing", notetree.TrackingRef(r.Destination.Notes.Name), "--")
	state := fmt.Sprintf("%x\n", sha256.Sum256(fmt.Append(roots, tombstones)))
	if applied, _ := os.ReadFile(repo.StatePath(erasedFile)); err != nil || string(applied) == state {
		return err
	}
	blobs, tombstones, err := forgetHere(ctx, repo, nil)
	if err != nil {
		return err
	}
	if r.Erased = len(blobs) > 0; r.Erased {
		r.Remains, err = purge(ctx, repo, blobs, tombstones), index.Forget(ctx, repo.Env, tombstones)
	}
	if archiveErr := archive.Open(repo.Env).Forget(ctx, tombstones); archiveErr != nil {
		r.Remains = errors.Join(r.Remains, archiveErr)
		return err
	}
	return errors.Join(err, os.WriteFile(repo.StatePath(erasedFile), []byte(state), 0o666))
}
