package query

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/hint"
	"github.com/git-ctx/ctx/provenance"
)

// A Range is what a branch adds to its base, as a pull request shows it.
type Range struct {
	Base    string // the merge base; empty for the whole history
	Head    string
	Commits []*Commit // parents first
	Files   []File    // the net diff, with each added line traced to the commit that wrote it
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
	for _, change := range net {
		result.Files = append(result.Files, history.explain(q.newFile(provenance.Change(change))))
	}
	return result, nil
}

// bounds returns a range with only its ends, and the arguments that select its commits.
func (q *Query) bounds(ctx context.Context, base, head string) (*Range, []string, error) {
	headID, err := q.resolveCommit(ctx, head)
	if err != nil || base == "" {
		return &Range{Head: headID}, []string{headID, "--"}, err
	}
	baseID, err := q.resolveCommit(ctx, base)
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

// A version is one content of one file.
type version struct{ path, blob string }

// A lineage says which commit of a range wrote each line of each version.
type lineage struct {
	lines   map[version][]*Line // nil for a line from before the range
	deleted map[version][]provenance.Deletion
}

// trace carries authorship forward through the commits' diffs, which is blame
// for all files at once.
func (q *Query) trace(ctx context.Context, commits []*Commit) (lineage, error) {
	history := lineage{map[version][]*Line{}, map[version][]provenance.Deletion{}}
	sides, err := q.mergeSides(ctx, commits)
	if err != nil {
		return history, err
	}
	for _, commit := range commits {
		for _, file := range commit.Files {
			if len(commit.Parents) > 1 {
				history.add(file, sides[commit.ID][file.Path])
			} else {
				history.add(file, []File{file})
			}
		}
	}
	return history, nil
}

// mergeSides returns, by merge and path, the diffs from each parent of the files
// that a merge joined. A file taken whole from one parent needs none.
func (q *Query) mergeSides(ctx context.Context, commits []*Commit) (map[string]map[string][]File, error) {
	var edges []git.Edge
	var joined, renamed []string
	for _, commit := range commits {
		for _, file := range commit.Files {
			if file.OldPath != "" && file.OldPath != file.Path {
				renamed = append(renamed, file.OldPath)
			}
			if len(commit.Parents) > 1 {
				joined = append(joined, file.Path)
			}
		}
		if len(commit.Parents) > 1 && len(commit.Files) > 0 {
			for _, parent := range commit.Parents {
				edges = append(edges, git.Edge{Commit: commit.ID, Parent: parent})
			}
		}
	}
	sides := map[string]map[string][]File{}
	err := q.repo.EdgeChanges(ctx, edges, pathspec(slices.Concat(joined, renamed)), func(id string, changes []git.Change) error {
		if sides[id] == nil {
			sides[id] = map[string][]File{}
		}
		for _, change := range changes {
			sides[id][change.Path] = append(sides[id][change.Path], q.newFile(provenance.Change(change)))
		}
		return nil
	})
	return sides, err
}

// pathspec returns each path once, or none, which means all, if they might not
// fit on a command line.
func pathspec(paths []string) []string {
	const maxBytes = 16 << 10
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	if len(strings.Join(paths, " ")) > maxBytes {
		return nil
	}
	return paths
}

// add records a file's new version. Diffs has its diff from each parent.
func (h lineage) add(file File, diffs []File) {
	made := version{file.Path, file.Blob}
	if file.Blob == file.OldBlob {
		old := version{file.OldPath, file.OldBlob}
		h.lines[made], h.deleted[made] = h.lines[old], h.deleted[old]
		return
	}
	lines := make([]*Line, file.length)
	for i := range file.Added {
		lines[file.Added[i].Number-1] = &file.Added[i]
	}
	var deleted []provenance.Deletion
	for _, diff := range slices.Backward(diffs) { // as in git blame, the first parent wins
		old := version{diff.OldPath, diff.OldBlob}
		inherit(lines, h.lines[old], diff)
		if len(h.deleted[old]) > len(deleted) {
			deleted = h.deleted[old]
		}
	}
	h.lines[made], h.deleted[made] = lines, slices.Concat(deleted, file.Deleted)
}

// inherit copies to lines the authors of the old lines that a diff keeps or respaces.
func inherit(lines, old []*Line, diff File) {
	added, removed, next := diff.Added, diff.removed, 0
	for i := range min(diff.length, len(lines)) {
		from := -1
		if len(added) > 0 && added[0].Number == i+1 {
			if added[0].Respaced && (lines[i] == nil || !lines[i].Origin.Credited()) {
				from = added[0].oldIndex
			}
			added = added[1:]
		} else {
			for len(removed) > 0 && removed[0] == next {
				removed, next = removed[1:], next+1
			}
			from, next = next, next+1
		}
		if from >= 0 && from < len(old) && old[from] != nil {
			lines[i] = old[from]
		}
	}
}

// explain gives each added line of a net diff its commit and source.
func (h lineage) explain(file File) File {
	made := version{file.Path, file.Blob}
	lines := h.lines[made]
	for i := range file.Added {
		line := &file.Added[i]
		line.Origin = provenance.Other
		if line.Number <= len(lines) && lines[line.Number-1] != nil {
			author := lines[line.Number-1]
			line.Commit, line.Source, line.Respaced = author.Commit, author.Source, author.Respaced
		}
	}
	// Lines that the range both added and removed are no part of its net diff.
	left := file.Removed
	for _, deletion := range h.deleted[made] {
		if deletion.Lines = min(deletion.Lines, left); deletion.Lines > 0 || file.Blob == "" {
			file.Deleted, left = append(file.Deleted, deletion), left-deletion.Lines
		}
	}
	return file
}
