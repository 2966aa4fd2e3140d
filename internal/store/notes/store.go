package notes

import (
	"context"
	"fmt"
	"slices"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/journal"
	"github.com/git-ctx/ctx/internal/store/notetree"
)

// A Store is the notes of one repository: its own, and those it has fetched. It
// runs the git binary, and any number of goroutines and processes may use it at
// once. Commits are named by their full ids.
type Store struct {
	repo    *git.Repo
	journal journal.Journal
}

// In returns a repository's store. It does no I/O.
func In(repo *git.Repo) *Store {
	return &Store{repo: repo, journal: journal.Journal(repo.StatePath("journal"))}
}

// Read returns the notes of those commits that have one. Each is the union of
// the local and the fetched copies, less the prose that any tombstone names. A
// copy larger than [MaxSize] counts as one damaged line.
func (s *Store) Read(ctx context.Context, commits ...string) (map[string]*Note, error) {
	if len(commits) == 0 {
		return map[string]*Note{}, nil
	}
	if err := checkCommits(commits); err != nil {
		return nil, err
	}
	v := s.view(ctx)
	defer v.Close()
	tips, ledger, err := v.everything(ctx)
	if err != nil {
		return nil, err
	}
	found, err := v.read(ctx, tips, commits)
	return ledger.applyToEach(found), err
}

// List returns every commit that has a note, with the ids of the blobs that
// decide what [Store.Read] returns for it. While they stay the same, so does the
// note. The commits need not be in the repository.
func (s *Store) List(ctx context.Context) (map[string][]string, error) {
	v := s.view(ctx)
	defer v.Close()
	tips, err := v.tips(ctx)
	if err != nil {
		return nil, err
	}
	blobs := map[string][]string{}
	var ledgers []string
	for _, tip := range tips {
		err := notetree.List(ctx, s.repo, tip.Tree, func(commit, blob string) {
			if isLedger(commit) {
				ledgers = append(ledgers, blob)
			} else {
				blobs[commit] = append(blobs[commit], blob)
			}
		})
		if err != nil {
			return nil, err
		}
	}
	for commit, ids := range blobs {
		blobs[commit] = append(distinct(ids), distinct(ledgers)...)
	}
	return blobs, nil
}

// Tombstones returns every tombstone in force, local or fetched.
func (s *Store) Tombstones(ctx context.Context) ([]Tombstone, error) {
	v := s.view(ctx)
	defer v.Close()
	_, ledger, err := v.everything(ctx)
	return ledger.Tombstones(), err
}

func checkCommits(commits []string) error {
	for _, commit := range commits {
		if !git.IsID(commit) {
			return fmt.Errorf("%q is not a full commit id", commit)
		}
	}
	return nil
}

func distinct(ids []string) []string { return slices.Compact(slices.Sorted(slices.Values(ids))) }
