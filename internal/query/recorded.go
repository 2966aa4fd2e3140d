package query

import (
	"cmp"
	"context"
	"slices"
)

// Recorded visits, newest first, the selected commits that have a note in
// refs/notes/ctx. Only a batch of them is in memory at once.
func (q *Query) Recorded(ctx context.Context, revisions []string, visit func(*Commit) error) error {
	const batch = 500
	headers, err := q.repo.Commits(ctx, LogOptions{Revisions: revisions}.args()...)
	if err != nil {
		return cmp.Or(q.checkRevisions(ctx, revisions...), err)
	}
	for part := range slices.Chunk(headers, batch) {
		commits := make([]*Commit, len(part))
		for i, header := range part {
			commits[i] = &Commit{Commit: header}
		}
		if err := q.findStored(ctx, commits); err != nil {
			return err
		}
		commits = slices.DeleteFunc(commits, func(c *Commit) bool { return c.Note == nil })
		if err := q.readFiles(ctx, commits, nil, func() error { return nil }); err != nil {
			return err
		}
		for _, commit := range commits {
			if err := visit(commit); err != nil {
				return err
			}
		}
	}
	return nil
}
