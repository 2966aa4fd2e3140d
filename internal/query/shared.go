package query

import (
	"context"

	"github.com/git-ctx/ctx/internal/store/notes"
)

// SharedAt returns a query that sees of each note only what would be published at a level.
func (q *Query) SharedAt(level notes.Level) *Query {
	shared := *q
	shared.level = level
	return &shared
}

// keepShared cuts the commits' notes down to the query's level, if it has one.
func (q *Query) keepShared(ctx context.Context, commits []*Commit) error {
	if q.level == "" {
		return nil
	}
	whole := map[string]*notes.Note{}
	for _, commit := range commits {
		if commit.Note != nil {
			whole[commit.ID] = commit.Note
		}
	}
	shared, err := q.store.Shared(ctx, whole, q.level)
	for _, commit := range commits {
		if commit.Note != nil {
			commit.setNote(shared[commit.ID], commit.Link)
		}
	}
	return err
}
