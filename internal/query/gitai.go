package query

import (
	"context"

	"github.com/git-ctx/ctx/internal/gitai"
)

// findGitAI falls back on another tool's notes, which have lines but no steps.
func (q *Query) findGitAI(ctx context.Context, commits []*Commit) error {
	found, err := gitai.Read(ctx, q.repo, idsOf(commits))
	for _, commit := range commits {
		if note := found[commit.ID]; note != nil {
			commit.setNote(note, LinkGitAI)
		}
	}
	if err != nil {
		return ctx.Err() // damage to that tool's ref must not take away ctx's own answers
	}
	return nil
}
