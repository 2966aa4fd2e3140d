package forget

import (
	"context"
	"maps"
	"slices"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/store/notetree"
)

// scanBatch bounds the notes that are in memory at once.
const scanBatch = 2000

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

func eachLocalNote(ctx context.Context, repo *git.Repo, visit func(commit string, note *notes.Note)) error {
	reader := notetree.Open(ctx, repo)
	defer reader.Close()
	tip, err := reader.Tip(notes.Ref)
	if err != nil {
		return err
	}
	commits, err := reader.Changed(notetree.Tip{}, tip)
	if err != nil {
		return err
	}
	return eachNoteOf(ctx, repo, commits, visit)
}
