package query

import (
	"context"
	"fmt"
	"slices"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/rewrite/recovery"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// recoverNotes gives notes to commits that were rewritten without them. Unlike a
// [finder] it needs their Files, which it then reads again within paths.
func (q *Query) recoverNotes(ctx context.Context, commits []*Commit, paths []string) error {
	var search recovery.Search
	for _, commit := range commits {
		if commit.Note != nil {
			continue
		}
		for _, file := range commit.Files {
			added := make([]string, len(file.Added))
			for i, line := range file.Added {
				added[i] = line.Text
			}
			search.Add(commit.Commit, file.Blob, added)
		}
	}
	found, err := recovery.New(q.repo).Find(ctx, &search)
	if err != nil {
		return err
	}
	var recovered []*Commit
	for _, commit := range commits {
		if f, ok := found[commit.ID]; ok {
			commit.setNote(f.Note, Link(f.Method))
			commit.recovered, recovered = true, append(recovered, commit)
		}
	}
	if err := q.keepShared(ctx, recovered); err != nil {
		return err
	}
	return q.readFiles(ctx, recovered, paths, notesRead)
}

// recoveredNotes says which of the commits have a recovered note, or is nil.
func recoveredNotes(commits []*Commit) error {
	const next = "ctx backfill stores what was recovered"
	switch commits = slices.DeleteFunc(slices.Clone(commits), func(c *Commit) bool { return !c.recovered }); len(commits) {
	case 0:
		return nil
	case 1:
		return hint.Wrap(fmt.Errorf("%s was rewritten without its note, which was recovered by %s", git.Short(commits[0].ID), commits[0].Link), next)
	}
	return hint.Wrap(fmt.Errorf("%d commits were rewritten without their notes, which were recovered (%s by %s)",
		len(commits), git.Short(commits[0].ID), commits[0].Link), next)
}
