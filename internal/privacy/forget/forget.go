// Package forget removes a session's text from every place where ctx keeps it: the notes
// and their history, a remote, the queue, the caches, the archive and the audit index.
// A new store of text is added here.
//
// It is apart from package privacy because the hooks use that one, and must not load
// the audit index.
package forget

import (
	"context"
	"slices"

	"github.com/git-ctx/ctx/internal/git"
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
		tombstones, err := target(ctx, repo, name)
		if err != nil {
			return Plan{}, err
		}
		named = append(named, tombstones...)
	}
	shared, archiveOnly, err := withForks(ctx, repo, named)
	if err != nil {
		return Plan{}, err
	}
	return plan(ctx, repo, shared, archiveOnly)
}

func plan(ctx context.Context, repo *git.Repo, shared, archiveOnly []notes.Tombstone) (Plan, error) {
	p := Plan{Notes: map[string]int{}, repo: repo, shared: shared, forArchive: slices.Concat(shared, archiveOnly)}
	p.Archived = archive.Open(repo.Env).Affected(p.forArchive)
	spared := notes.SparedBy(shared)
	err := eachNote(ctx, repo, func(commit string, note *notes.Note) {
		if removed := note.Len() - note.Filter(spared).Len(); removed > 0 {
			p.Notes[commit] = removed
		}
	})
	return p, err
}
