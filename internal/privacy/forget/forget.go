// Package forget removes a session's text from every place where ctx keeps it: the notes
// and their history, a remote, the queue, the caches, the archive and the audit index.
// A new store of text is added here.
//
// It is above package privacy, which cleans the clone, because the hooks use that one
// and must not load the audit index.
package forget

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/audit/index"
	"github.com/git-ctx/ctx/internal/capture"
	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/privacy"
	"github.com/git-ctx/ctx/internal/store/archive"
	"github.com/git-ctx/ctx/internal/store/notes"
)

// A Plan is the text that is to go. Making one changes nothing.
type Plan struct {
	Notes    map[string]int // the number of records, by commit
	Archived int            // the number of sessions in the archive

	repo *git.Repo
	// The archive's tombstones also name text that no note has, and that nobody else need hear of.
	shared, forArchive []notes.Tombstone
}

// Named plans to forget sessions and commits, and what their forks repeat.
func Named(ctx context.Context, repo *git.Repo, names []string) (Plan, error) {
	var named []notes.Tombstone
	for _, name := range names {
		tombstones, err := privacy.Target(ctx, repo, name)
		if err != nil {
			return Plan{}, err
		}
		named = append(named, tombstones...)
	}
	shared, archiveOnly, err := privacy.WithForks(ctx, repo, named)
	if err != nil {
		return Plan{}, err
	}
	return plan(ctx, repo, shared, archiveOnly)
}

// Expired plans to forget what is from before cutoff, in teammates' notes too if everyone is set.
func Expired(ctx context.Context, repo *git.Repo, cutoff time.Time, everyone bool) (Plan, error) {
	shared, err := privacy.Expired(ctx, repo, cutoff, everyone)
	if err != nil {
		return Plan{}, err
	}
	return plan(ctx, repo, shared, archive.Open(repo.Env).Expired(repo.WorkTreeRoots(), cutoff))
}

func plan(ctx context.Context, repo *git.Repo, shared, archiveOnly []notes.Tombstone) (Plan, error) {
	affected, err := privacy.Affected(ctx, repo, shared)
	forArchive := slices.Concat(shared, archiveOnly)
	return Plan{affected, archive.Open(repo.Env).Affected(forArchive), repo, shared, forArchive}, err
}

// A Result says how far the removal has come.
type Result struct {
	privacy.Erasure
	Archived int // the number of sessions that lost text in the archive
}

// Run removes the text from this machine and, unless remote is nil, from there. One store's
// failure does not stop the others, and running it again finishes the job.
func (p Plan) Run(ctx context.Context, remote *notes.Remote) (result Result, err error) {
	archiveErr := archive.Open(p.repo.Env).Forget(ctx, p.forArchive)
	if archiveErr == nil {
		result.Archived = p.Archived
	}
	var queueErr error
	if slices.ContainsFunc(p.shared, func(t notes.Tombstone) bool { return t.Session == "" && len(t.SessionKeys()) > 0 }) {
		// No tombstone can name a closing message that is still to come.
		queueErr = capture.New(p.repo).Close(slices.Collect(maps.Keys(p.Notes)))
	}
	result.Erasure, err = privacy.Erase(ctx, p.repo, remote, p.shared)
	return result, errors.Join(err, queueErr, cmp.Or(result.Remains, archiveErr), index.Forget(ctx, p.repo.Env, p.shared))
}

// PruneArchive removes every project's text from before cutoff from the archive alone, and
// returns the number of sessions that had some. A zero cutoff is each project's own retention.
func PruneArchive(ctx context.Context, env []string, cutoff time.Time, dryRun bool) (sessions int, err error) {
	store := archive.Open(env)
	expired, err := store.ExpiredAnywhere(ctx, cutoff)
	if sessions = store.Affected(expired); !dryRun {
		if failure := store.Forget(ctx, expired); failure != nil {
			return 0, errors.Join(err, failure)
		}
	}
	return sessions, err
}

// Sync is [privacy.Sync], and takes what teammates forgot out of the audit index too.
func Sync(ctx context.Context, repo *git.Repo, cfg config.Config, options privacy.SyncOptions) (privacy.SyncResult, error) {
	result, err := privacy.Sync(ctx, repo, cfg, options)
	return result, errors.Join(err, index.Forget(ctx, repo.Env, result.Tombstones))
}
