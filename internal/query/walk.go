package query

import (
	"context"
	"errors"
	"slices"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query/predecessor"
)

// A LineChange is a commit that changed a line after a session wrote it.
type LineChange struct {
	Place
	Text   string // the line after the change
	Layout bool   // only its place, white space, wrapping, quotes or commas changed
	Moved  bool   // from another part of the file, or from another file
}

const maxHops = 20

// walkToSession follows a line back to a version that a session accounts for.
// If there is none, it returns the line itself.
func (q *Query) walkToSession(ctx context.Context, at Position, line BlameLine) (BlameLine, []LineChange, error) {
	var changes []LineChange
	for version := line; len(changes) < maxHops; {
		if version.Last != version.Written {
			changes = append(changes, LineChange{Place: version.Last, Text: version.Text, Layout: true})
		}
		if version.Origin.Credited() {
			return version, changes, nil
		}
		change, before, err := q.stepBack(ctx, at, version)
		if err != nil || before.Line == 0 {
			return line, nil, err
		}
		changes = append(changes, change)
		if version, err = q.blameLine(ctx, before); err != nil {
			return line, nil, err
		}
	}
	return line, nil, nil
}

// stepBack returns the change that made a version of a line, and where the line was
// before it. A line that was written afresh was at line 0.
func (q *Query) stepBack(ctx context.Context, at Position, version BlameLine) (LineChange, Position, error) {
	step := LineChange{Place: version.Written, Text: version.Text}
	change, parent, err := q.changeOf(ctx, at, version.Written)
	if err != nil {
		return step, Position{}, err
	}
	old, layout := predecessor.InHunk(change, version.Written.Number-1)
	if step.Layout = layout; old >= 0 || version.Boundary { // a first commit moves nothing
		return step, Position{Path: change.OldPath, Line: old + 1, Revision: parent}, nil
	}
	changes := []git.Change{change}
	if commit := version.Written.Commit; !commit.IsWorkTree() {
		changes, err = q.repo.CommitChanges(ctx, commit.ID)
	}
	path, old := predecessor.MovedFrom(changes, version.Written.Path, version.Written.Number-1)
	step.Layout, step.Moved = true, true
	return step, Position{Path: path, Line: old + 1, Revision: parent}, err
}

// changeOf returns the change that put a line in its place, and the revision before it.
func (q *Query) changeOf(ctx context.Context, at Position, place Place) (change provenance.Change, parent string, err error) {
	if place.Commit.IsWorkTree() {
		change, err = q.uncommittedChange(ctx, at, place.oldPath)
		return change, "HEAD", err
	}
	parent = place.Commit.ID + "^"
	if place.oldPath == "" {
		return change, parent, nil
	}
	err = q.repo.Changes(ctx, []string{place.Commit.ID}, []string{place.Path, place.oldPath}, func(_ string, changes []git.Change) error {
		if i := slices.IndexFunc(changes, func(c git.Change) bool { return c.Path == place.Path }); i >= 0 {
			change = changes[i]
		}
		return nil
	})
	return change, parent, err
}

// uncommittedChange makes the diff from HEAD out of blame's answer, which also
// covers an editor's buffer.
func (q *Query) uncommittedChange(ctx context.Context, at Position, oldPath string) (provenance.Change, error) {
	change := provenance.Change{Path: at.Path, OldPath: oldPath}
	if oldPath == "" {
		return change, nil
	}
	now, nowErr := q.repo.Blame(ctx, BlameOptions{Path: at.Path, Contents: at.Contents})
	before, beforeErr := q.repo.Blame(ctx, BlameOptions{Path: oldPath, Revision: "HEAD"})
	type identity struct {
		commit string
		number int
	}
	kept := map[identity]bool{}
	for i, line := range now {
		change.New, kept[identity{line.Commit.ID, line.OrigNumber}] = append(change.New, line.Text), true
		if line.Uncommitted() {
			change.Added = append(change.Added, i)
		}
	}
	for i, line := range before {
		if change.Old = append(change.Old, line.Text); !kept[identity{line.Commit.ID, line.OrigNumber}] {
			change.Removed = append(change.Removed, i)
		}
	}
	return change, errors.Join(nowErr, beforeErr)
}
