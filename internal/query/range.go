package query

import (
	"context"
	"fmt"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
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
	result, headers, err := q.bounds(ctx, base, head)
	if err != nil {
		return nil, err
	}
	if result.Commits, err = q.load(ctx, headers, nil); err != nil {
		return nil, err
	}
	if result.Changes, err = q.repo.Diff(ctx, result.Base, result.Head); err != nil {
		return nil, err
	}
	if result.Files, err = q.explainNet(ctx, result.Changes, result.Commits); err != nil {
		return nil, err
	}
	return result, q.markGenerated(ctx, result.Head, result.Files)
}

// explainNet traces the added lines of a net diff to the commits that wrote them.
func (q *Query) explainNet(ctx context.Context, net []provenance.Change, commits []*Commit) ([]File, error) {
	history, err := q.trace(ctx, commits)
	files := make([]File, len(net))
	for i, change := range net {
		files[i] = history.explain(q.newFile(change))
	}
	return files, err
}

// bounds returns a range with only its ends, and its commits, parents first.
func (q *Query) bounds(ctx context.Context, base, head string) (*Range, []git.Commit, error) {
	headID, err := q.ResolveCommit(ctx, head)
	if err != nil {
		return nil, nil, err
	}
	ends, selection := &Range{Head: headID}, []string{"--topo-order", "--reverse", headID}
	if base != "" {
		baseID, err := q.ResolveCommit(ctx, base)
		if err != nil {
			return nil, nil, err
		}
		selection = append(selection, "^"+baseID)
		if ends.Base, err = q.repo.Line(ctx, "merge-base", baseID, headID); git.ExitCode(err) == 1 {
			return nil, nil, q.ifShallow(fmt.Errorf("%s and %s have no commit in common", base, head))
		} else if err != nil {
			return nil, nil, err
		}
	}
	headers, err := q.repo.Commits(ctx, append(selection, "--")...)
	return ends, headers, err
}
