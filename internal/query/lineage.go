package query

import (
	"context"
	"slices"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query/descent"
)

// A lineage says which commit of a range wrote each line of each version.
type lineage struct {
	descent.History
	added   []*Line // by their numbers, from 1
	deleted map[descent.Version][]provenance.Deletion

	asked   descent.Version // last, since a file's lines are asked for together
	numbers []int
}

func (q *Query) trace(ctx context.Context, commits []*Commit) (*lineage, error) {
	history := &lineage{added: []*Line{nil}, deleted: map[descent.Version][]provenance.Deletion{}}
	return history, q.eachDescent(ctx, commits, func(_ *Commit, file File, parents []descent.Diff) { history.add(file, parents) })
}

// eachDescent visits each changed file with its diff from each of the commit's parents.
func (q *Query) eachDescent(ctx context.Context, commits []*Commit, visit func(*Commit, File, []descent.Diff)) error {
	sides, err := q.mergeSides(ctx, commits)
	if err != nil {
		return err
	}
	for _, commit := range commits {
		for _, file := range commit.Files {
			if len(commit.Parents) > 1 {
				visit(commit, file, sides[commit.ID][file.Path])
			} else {
				visit(commit, file, []descent.Diff{file.diff()})
			}
		}
	}
	return nil
}

func (f File) diff() descent.Diff {
	diff := descent.Diff{
		New: descent.Version{Path: f.Path, Blob: f.Blob}, Old: descent.Version{Path: f.OldPath, Blob: f.OldBlob},
		Length: f.length, Removed: f.removed,
	}
	for _, line := range f.Added {
		switch last := len(diff.Added) - 1; {
		case line.Respaced:
			diff.Added = append(diff.Added, descent.Added{Index: line.Number - 1, Count: 1, From: line.oldIndex})
		case last >= 0 && diff.Added[last].From < 0 && diff.Added[last].Index+diff.Added[last].Count == line.Number-1:
			diff.Added[last].Count++
		default:
			diff.Added = append(diff.Added, descent.Added{Index: line.Number - 1, Count: 1, From: -1})
		}
	}
	return diff
}

// mergeSides returns, by merge and path, the diffs from each parent of the files
// that a merge joined. A file taken whole from one parent needs none.
func (q *Query) mergeSides(ctx context.Context, commits []*Commit) (map[string]map[string][]descent.Diff, error) {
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
	sides := map[string]map[string][]descent.Diff{}
	err := q.repo.EdgeChanges(ctx, edges, pathspec(slices.Concat(joined, renamed)), func(id string, changes []git.Change) error {
		if sides[id] == nil {
			sides[id] = map[string][]descent.Diff{}
		}
		for _, change := range changes {
			sides[id][change.Path] = append(sides[id][change.Path], q.newFile(change).diff())
		}
		return nil
	})
	return sides, err
}

func (h *lineage) add(file File, parents []descent.Diff) {
	own := file.diff()
	if h.Add(own, parents); file.Blob == file.OldBlob {
		h.deleted[own.New] = h.deleted[own.Old]
		return
	}
	for i := range file.Added {
		h.added = append(h.added, &file.Added[i])
	}
	var deleted []provenance.Deletion
	for _, diff := range slices.Backward(parents) {
		if len(h.deleted[diff.Old]) > len(deleted) {
			deleted = h.deleted[diff.Old]
		}
	}
	h.deleted[own.New] = slices.Concat(deleted, file.Deleted)
}

// author returns the added line that a line of a file's new version comes from, or nil.
func (h *lineage) author(file File, number int) *Line {
	if version := (descent.Version{Path: file.Path, Blob: file.Blob}); version != h.asked {
		h.asked, h.numbers = version, h.Lines(version)
	}
	if number > len(h.numbers) {
		return nil
	}
	return h.added[h.numbers[number-1]]
}

// explain gives each added line of a net diff its commit and source.
func (h *lineage) explain(file File) File {
	for i := range file.Added {
		line := &file.Added[i]
		line.Origin = provenance.Other
		if author := h.author(file, line.Number); author != nil {
			line.Commit, line.Source, line.Respaced = author.Commit, author.Source, author.Respaced
		}
	}
	// Lines that the range both added and removed are no part of its net diff.
	left := file.Removed
	for _, deletion := range h.deleted[descent.Version{Path: file.Path, Blob: file.Blob}] {
		if deletion.Lines = min(deletion.Lines, left); deletion.Lines > 0 {
			file.Deleted, left = append(file.Deleted, deletion), left-deletion.Lines
		}
	}
	return file
}
