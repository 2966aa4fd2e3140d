package query

import (
	"context"
	"slices"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
)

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
			sides[id][change.Path] = append(sides[id][change.Path], q.newFile(change))
		}
		return nil
	})
	return sides, err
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

// author returns the added line that a line of a file's new version comes from, or nil.
func (h lineage) author(file File, number int) *Line {
	if lines := h.lines[version{file.Path, file.Blob}]; number <= len(lines) {
		return lines[number-1]
	}
	return nil
}

// explain gives each added line of a net diff its commit and source.
func (h lineage) explain(file File) File {
	for i := range file.Added {
		line := &file.Added[i]
		line.Origin = provenance.Other
		if author := h.author(file, line.Number); author != nil {
			line.Commit, line.Source, line.Respaced = author.Commit, author.Source, author.Respaced
		}
	}
	// Lines that the range both added and removed are no part of its net diff.
	left := file.Removed
	for _, deletion := range h.deleted[version{file.Path, file.Blob}] {
		if deletion.Lines = min(deletion.Lines, left); deletion.Lines > 0 {
			file.Deleted, left = append(file.Deleted, deletion), left-deletion.Lines
		}
	}
	return file
}
