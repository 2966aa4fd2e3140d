package privacy

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/archive"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/store/notetree"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// erasedFile holds a digest of the tombstones that sync last applied.
const erasedFile = "erased"

// SyncOptions adjusts [Sync].
type SyncOptions struct {
	Remote string // empty for the default one
	// DryRun fetches, but sends and erases nothing.
	DryRun bool
	// Level makes a dry run act as if there were consent at that level.
	Level notes.Level
}

// A SyncResult says what [Sync] did.
type SyncResult struct {
	Destination Destination
	Fetched     int         // notes that were new or changed
	Level       notes.Level // empty if there is no consent for this remote
	Published   notes.Publication
	Erased      bool              // whether a teammate's tombstones removed text here
	Tombstones  []notes.Tombstone // all those in force, if so
	Remains     error             // as in [Erasure]
}

// Sync fetches a remote's notes, which needs no consent, publishes those that may
// leave, and removes the text that teammates have forgotten.
func Sync(ctx context.Context, repo *git.Repo, cfg config.Config, options SyncOptions) (SyncResult, error) {
	cfg = followRename(ctx, repo, cfg)
	d, err := Resolve(ctx, repo, cfg, options.Remote)
	result := SyncResult{Destination: d}
	if err = cmp.Or(err, notes.In(repo).Recover(ctx), followRenamedNotes(ctx, repo, cfg)); err != nil {
		return result, err
	}
	if result.Fetched, err = Fetch(ctx, repo, d); err != nil {
		return result, err
	}
	if options.Level != "" && options.DryRun {
		result.Level, err = cfg.Policy.Limit(options.Level), cfg.Policy.Broken
	} else if cfg.Share != "" && d.Code == cmp.Or(cfg.ShareRemote, d.Code) {
		result.Level = cfg.Share
		_, err = Consent(ctx, repo, cfg)
	}
	if err == nil && result.Level != "" {
		result.Published, err = publishKnown(ctx, repo, cfg, d, result.Level, options.DryRun)
	}
	if options.DryRun {
		return result, err
	}
	if result.Level != "" {
		err = errors.Join(err, recordAttempt(repo, err))
	}
	return result, errors.Join(err, result.applyTombstones(ctx, repo))
}

// Fetch brings a destination's notes, and returns how many were new or changed.
func Fetch(ctx context.Context, repo *git.Repo, d Destination) (int, error) {
	reader := notetree.Open(ctx, repo)
	defer reader.Close()
	ref := notetree.TrackingRef(d.Notes.Name)
	before, err := reader.Tip(ref)
	if err != nil {
		return 0, err
	}
	if err := notes.In(repo).Fetch(ctx, d.Notes); err != nil {
		return 0, hint.Wrap(fmt.Errorf("cannot fetch notes from %s: %w", d.Name(), err), "your notes are kept: run this again when the remote answers")
	}
	after, err := reader.Tip(ref)
	if err != nil {
		return 0, err
	}
	changed, err := reader.Changed(before, after)
	return len(slices.DeleteFunc(changed, func(id string) bool { return id == notetree.EmptyTree(id) })), err
}

// FetchUnattended is [Fetch] from the default remote for a command that has another
// job: it asks nothing, and gives up soon. Having no remote is no error.
func FetchUnattended(ctx context.Context, repo *git.Repo, cfg config.Config) (int, error) {
	const patience = 8 * time.Second
	d, err := Resolve(ctx, repo, cfg, "")
	if errors.Is(err, errNoRemote) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	ctx, cancel := context.WithTimeout(ctx, min(cmp.Or(cfg.PushDeadline, patience), patience))
	defer cancel()
	d.Notes.Unattended = true
	return Fetch(ctx, repo, d)
}

// HasFetched reports whether this clone has any notes from the default remote.
func HasFetched(ctx context.Context, repo *git.Repo, cfg config.Config) bool {
	tip, _ := tipOf(ctx, repo, notetree.TrackingRef(cmp.Or(cfg.Remote, defaultRemote(cfg))))
	return tip != ""
}

// publishKnown publishes the notes on the commits that the code's remote has.
func publishKnown(ctx context.Context, repo *git.Repo, cfg config.Config, d Destination, level notes.Level, dryRun bool) (notes.Publication, error) {
	if !dryRun {
		if err := pin(ctx, repo, cfg, d); err != nil {
			return notes.Publication{}, err
		}
	}
	advertised, askErr := advertisedTips(ctx, repo, d)
	options := notes.PublishOptions{Remote: d.Notes, Level: level, Commits: slices.Collect(maps.Values(advertised)), DryRun: dryRun}
	doubtful, err := hasDoubtfulNotes(ctx, repo, d, options)
	if doubtful && askErr == nil {
		err = downloadBranches(ctx, repo, d, advertised)
	} else if doubtful {
		err = askErr
	}
	published, publishErr := notes.In(repo).Publish(ctx, options)
	return published, cmp.Or(publishErr, err)
}

// applyTombstones erases here what was forgotten elsewhere. That reads the notes'
// whole history, so it runs only when there are new tombstones, or the remote's
// history was replaced.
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
		r.Tombstones, r.Remains = tombstones, purge(ctx, repo, blobs, tombstones)
	}
	if err := archive.Open(repo.Env).Forget(ctx, tombstones); err != nil {
		r.Remains = errors.Join(r.Remains, err)
		return nil
	}
	return os.WriteFile(repo.StatePath(erasedFile), []byte(state), 0o666)
}
