package query

import (
	"context"
	"fmt"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// A Range is what a branch adds to its base, as a pull request shows it.
type Range struct {
	Base    string // the merge base; empty for the whole history
	Head    string
	Commits []*Commit // parents first
	Files   []File    // the net diff, with each added line traced to the commit that wrote it
	// Changes has the text of each of Files.
	Changes []provenance.Change
}

// Tally counts the net added lines, less those of ignored files.
func (r *Range) Tally() Tally { return tallyFiles(r.Files) }

// Range returns the net diff of base...head. An empty base takes all of head's history.
func (q *Query) Range(ctx context.Context, base, head string) (*Range, error) {
	result, selection, err := q.bounds(ctx, base, head)
	if err != nil {
		return nil, err
	}
	headers, err := q.repo.Commits(ctx, append([]string{"--topo-order", "--reverse"}, selection...)...)
	if err != nil {
		return nil, err
	}
	if result.Commits, err = q.load(ctx, headers, nil); err != nil {
		return nil, err
	}
	history, err := q.trace(ctx, result.Commits)
	if err != nil {
		return nil, err
	}
	net, err := q.repo.Diff(ctx, result.Base, result.Head)
	if err != nil {
		return nil, err
	}
	result.Changes = net
	for _, change := range net {
		result.Files = append(result.Files, history.explain(q.newFile(change)))
	}
	return result, q.markGenerated(ctx, result.Head, result.Files)
}

// bounds returns a range with only its ends, and the arguments that select its commits.
func (q *Query) bounds(ctx context.Context, base, head string) (*Range, []string, error) {
	headID, err := q.ResolveCommit(ctx, head)
	if err != nil || base == "" {
		return &Range{Head: headID}, []string{headID, "--"}, err
	}
	baseID, err := q.ResolveCommit(ctx, base)
	if err != nil {
		return nil, nil, err
	}
	mergeBase, err := q.repo.Line(ctx, "merge-base", baseID, headID)
	if git.ExitCode(err) == 1 {
		err = fmt.Errorf("%s and %s have no commit in common", base, head)
		if q.shallow() {
			err = hint.Wrap(fmt.Errorf("%w in this shallow clone", err), unshallow)
		}
	}
	return &Range{Base: mergeBase, Head: headID}, []string{headID, "^" + baseID, "--"}, err
}
