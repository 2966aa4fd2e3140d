package privacy

import (
	"context"
	"maps"
	"slices"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/notes"
)

// scanBatch bounds the notes that are in memory at once.
const scanBatch = 2000

// Affected returns, for each commit, how many records the tombstones would remove.
func Affected(ctx context.Context, repo *git.Repo, tombstones []notes.Tombstone) (map[string]int, error) {
	spared, counts := notes.SparedBy(tombstones), map[string]int{}
	err := eachNote(ctx, repo, func(commit string, note *notes.Note) {
		if removed := note.Len() - note.Filter(spared).Len(); removed > 0 {
			counts[commit] = removed
		}
	})
	return counts, err
}

// eachNote visits every note, local or fetched.
func eachNote(ctx context.Context, repo *git.Repo, visit func(commit string, note *notes.Note)) error {
	listed, err := notes.In(repo).List(ctx)
	if err != nil {
		return err
	}
	return eachNoteOf(ctx, repo, slices.Sorted(maps.Keys(listed)), visit)
}

func eachNoteOf(ctx context.Context, repo *git.Repo, commits []string, visit func(commit string, note *notes.Note)) error {
	for batch := range slices.Chunk(commits, scanBatch) {
		found, err := notes.In(repo).Read(ctx, batch...)
		if err != nil {
			return err
		}
		for _, commit := range batch {
			if note := found[commit]; note != nil {
				visit(commit, note)
			}
		}
	}
	return nil
}
