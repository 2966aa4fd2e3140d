// Package lineage follows lines from old commits into the ones that replace
// them, and builds the new commits' notes.
//
// The lines that people wrote are followed too. They compete with an agent's
// for each place, so that a person's identical line is not credited.
package lineage

import (
	"context"
	"errors"
	"slices"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/store/notes"
)

// A Commit is a commit with its note. Until [Set.Load] finds it in the
// repository, it has only an id, and its note's claims stand for its changes.
type Commit struct {
	git.Commit
	Note    *notes.Note
	Changes []provenance.Change
	Loaded  bool
}

// A Set is commits by their ids.
type Set map[string]*Commit

// ReadNotes adds the commits that the set lacks, with their notes.
func (s Set) ReadNotes(ctx context.Context, store *notes.Store, ids []string) error {
	var added []string
	for _, id := range ids {
		if s[id] == nil {
			s[id], added = &Commit{Commit: git.Commit{ID: id}}, append(added, id)
		}
	}
	found, err := store.Read(ctx, added...)
	for id, note := range found {
		s[id].Note = note
	}
	return err
}

// Load reads the headers and changes of some of the set's commits.
func (s Set) Load(ctx context.Context, repo *git.Repo, ids []string) error {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	ids = slices.DeleteFunc(ids, func(id string) bool { return s[id].Loaded })
	var headers []git.Commit
	listed := make(chan error)
	go func() {
		var err error
		headers, err = repo.CommitsByID(ctx, ids)
		listed <- err
	}()
	err := repo.Changes(ctx, ids, nil, func(id string, changes []git.Change) error {
		s[id].Loaded, s[id].Changes = true, changes
		return nil
	})
	err = errors.Join(err, <-listed)
	for _, header := range headers {
		s[header.ID].Commit = header
	}
	return err
}

// Get returns the commits with these ids.
func (s Set) Get(ids []string) []*Commit {
	commits := make([]*Commit, len(ids))
	for i, id := range ids {
		commits[i] = s[id]
	}
	return commits
}

// parentsFirst returns each commit once, after those of its parents that are among them.
func parentsFirst(commits []*Commit) []*Commit {
	waiting := make(Set, len(commits))
	for _, commit := range commits {
		waiting[commit.ID] = commit
	}
	var ordered []*Commit
	var visit func(id string)
	visit = func(id string) {
		if commit := waiting[id]; commit != nil {
			delete(waiting, id)
			for _, parent := range commit.Parents {
				visit(parent)
			}
			ordered = append(ordered, commit)
		}
	}
	for _, commit := range commits {
		visit(commit.ID)
	}
	return ordered
}
