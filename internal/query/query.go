// Package query answers questions about history from the notes alone: who wrote
// a line, why, and what a commit or a range owes to agents. It returns data, and
// every front end draws on it.
//
// The text in its results comes from other people's notes and commits. Whoever
// displays it must escape it.
package query

import (
	"context"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/notes"
)

// A Query reads one repository. It caches nothing, so a server may keep one, and
// it is safe for concurrent use. Paths are relative to the repository's root.
type Query struct {
	repo  *git.Repo
	cfg   config.Config
	store *notes.Store

	level          notes.Level // if set, notes are cut down to it
	pastFormatters bool        // new quotes and commas count as new layout too
}

// New returns a query of a repository, which needs no work tree.
func New(repo *git.Repo, cfg config.Config) *Query {
	return &Query{repo: repo, cfg: cfg, store: notes.In(repo)}
}

// Open returns a query of the repository that holds dir.
func Open(ctx context.Context, dir string, env []string) (*Query, error) {
	repo, cfg, err := config.Open(ctx, dir, env)
	if err != nil {
		return nil, err
	}
	return New(repo, cfg), nil
}

// Repo returns the repository that is asked about.
func (q *Query) Repo() *git.Repo { return q.repo }

// Config returns its settings.
func (q *Query) Config() config.Config { return q.cfg }
