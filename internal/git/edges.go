package git

import (
	"bufio"
	"context"
)

// An Edge is a commit and one of its parents, by their full ids.
type Edge struct{ Commit, Parent string }

// EdgeChanges is [Repo.Changes] for the diffs from single parents, which tell
// where the lines of a merge came from.
func (r *Repo) EdgeChanges(ctx context.Context, edges []Edge, paths []string, yield func(commit string, changes []Change) error) error {
	if len(edges) == 0 {
		return nil
	}
	lines := make([]string, len(edges))
	for i, edge := range edges {
		lines[i] = edge.Commit + " " + edge.Parent
	}
	return r.diffTree(ctx, paths, "--stdin", "--always").InputLines(lines).Stream(func(out *bufio.Reader) error {
		return readCommitChanges(out, yield)
	})
}

// readCommitChanges reads what diff-tree --stdin prints.
func readCommitChanges(out *bufio.Reader, yield func(commit string, changes []Change) error) error {
	for atCommitID(out) {
		commit, err := readField(out)
		if err != nil {
			return err
		}
		changes, err := readChanges(out)
		if err != nil {
			return err
		}
		if err := yield(commit, changes); err != nil {
			return err
		}
	}
	return nil
}
