package privacy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/store/notetree"
	"github.com/git-ctx/ctx/internal/system/hint"
)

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
	Answered    bool        // the remote's notes were fetched
	Fetched     int         // notes that were new or changed
	Level       notes.Level // empty if there is no consent for this remote
	Published   notes.Publication
}

// Sync fetches a remote's notes, which needs no consent, and publishes those that may leave.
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
	result.Answered = true
	if options.Level != "" && options.DryRun {
		result.Level, err = cfg.Policy.Limit(options.Level), cfg.Policy.Broken
	} else if cfg.Share != "" && d.Code == cmp.Or(cfg.ShareRemote, d.Code) {
		result.Level = cfg.Share
		_, err = Consent(ctx, repo, cfg)
	}
	if err == nil && result.Level != "" {
		result.Published, err = publishKnown(ctx, repo, cfg, d, result.Level, options.DryRun)
	}
	if result.Level != "" && !options.DryRun {
		err = errors.Join(err, recordAttempt(repo, err))
	}
	return result, err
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
	tip, _ := repo.Line(ctx, "rev-list", "--no-walk", "--ignore-missing", notetree.TrackingRef(cmp.Or(cfg.Remote, defaultRemote(cfg))), "--")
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
