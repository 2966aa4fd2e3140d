package query

import (
	"context"

	"github.com/git-ctx/ctx/internal/git"
)

// Show numbers the steps of a commit that is loaded already, as [Query.Show] does,
// but adds none of an earlier commit.
func (c *Commit) Show() *Show { return newShow(git.Short(c.ID), []*Commit{c}, c.Sessions()) }

// NoNotes returns the caveat of a repository without notes, if this is one.
func (q *Query) NoNotes(ctx context.Context) []error { return q.Caveats(ctx, []*Commit{{}}) }

// NewerNote returns the caveat for a commit whose note is in a later format.
func NewerNote(id string) error { return newerNote(&Commit{Commit: git.Commit{ID: id}}) }
