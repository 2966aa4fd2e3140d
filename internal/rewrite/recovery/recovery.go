// Package recovery finds the notes of commits that were rewritten where no hook
// ran: by a filter, a server, or a clone without ctx. The old commits may be gone.
//
// A cached sketch of every note rules out nearly all commits without starting
// git. The few that are left are compared line by line.
package recovery

import (
	"context"
	"maps"
	"slices"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/rewrite/lineage"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/store/outcome"
)

// heirChunk commits are compared at a time, which bounds the memory.
const heirChunk = 200

// Found is a recovered note, with claims on its new commit's own lines.
type Found struct {
	Note   *notes.Note
	Method Method
	From   []string // the commits whose notes it comes from
}

// A Finder recovers notes in one repository. It stores none.
type Finder struct {
	repo  *git.Repo
	store *notes.Store
	later map[string]bool
}

// New returns a finder. It does no I/O.
func New(repo *git.Repo) Finder {
	return Finder{repo: repo, store: notes.In(repo)}
}

// Before returns a finder that takes no note from commits which are known to come
// later. An heir has its predecessor's date and subject, and would pass for its source.
func (f Finder) Before(later map[string]bool) Finder {
	f.later = later
	return f
}

// Find returns, by commit, the notes that it can recover for a search.
func (f Finder) Find(ctx context.Context, search *Search) (map[string]Found, error) {
	choose, err := f.choiceFor(ctx, slices.Collect(maps.Keys(search.commits)))
	if choose == nil {
		return nil, err
	}
	index, err := readIndex(ctx, f.repo, f.store, choose)
	if err != nil {
		return nil, err
	}
	return f.follow(ctx, search.leads(index))
}

func namesOrigin(commit git.Commit) bool {
	return len(commit.Sessions()) > 0 || len(pickedFrom(commit)) > 0
}

// FindFor is [Finder.Find] for whole commits, which it reads itself.
func (f Finder) FindFor(ctx context.Context, commits []git.Commit) (map[string]Found, error) {
	return f.findAmong(ctx, commits, everyNote)
}

// FindQuickly is [Finder.FindFor] that reads no more notes than a look-up would.
func (f Finder) FindQuickly(ctx context.Context, commits []git.Commit) (map[string]Found, error) {
	choose, err := f.choiceFor(ctx, git.IDs(commits))
	if choose == nil {
		return nil, err
	}
	return f.findAmong(ctx, commits, choose)
}

func (f Finder) findAmong(ctx context.Context, commits []git.Commit, choose choice) (map[string]Found, error) {
	leads, err := f.leadsFor(ctx, commits, choose)
	if err != nil {
		return nil, err
	}
	return f.follow(ctx, leads)
}

// Picked returns the commits that were cherry-picked into one with --no-commit,
// of which git remembers only the last one's message.
func (f Finder) Picked(ctx context.Context, commit git.Commit, message string) ([]string, error) {
	leads, err := f.leadsFor(ctx, []git.Commit{commit}, everyNote)
	if err != nil || len(leads) == 0 {
		return nil, err
	}
	var donors []string
	for _, lead := range leads[commit.ID] {
		donors = append(donors, lead.donor)
	}
	t, err := f.newTrial(ctx, map[string][]string{commit.ID: donors})
	if err != nil {
		return nil, err
	}
	return t.picked(t.commits[commit.ID], message), nil
}

func (f Finder) leadsFor(ctx context.Context, commits []git.Commit, choose choice) (map[string][]lead, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	index, err := readIndex(ctx, f.repo, f.store, choose)
	if err != nil || len(index) == 0 {
		return nil, err
	}
	first := slices.MinFunc(index, func(a, b entry) int { return int(int64(a.Since) - int64(b.Since)) }).Since
	recent := map[string]git.Commit{}
	for _, commit := range commits {
		if commit.Committer.When.Unix() >= int64(first) {
			recent[commit.ID] = commit
		}
	}
	read := func(ids []string, yield func(string, []git.Change) error) error {
		return f.repo.Changes(ctx, ids, nil, yield)
	}
	leads := map[string][]lead{}
	for ids := range slices.Chunk(slices.Sorted(maps.Keys(recent)), 10*heirChunk) {
		var search Search
		err := git.PastUnreadable(ids, read, func(id string, changes []git.Change) error {
			for _, change := range changes {
				search.Add(recent[id], change.Blob, addedLines(change))
			}
			return nil
		}, func(string, error) {}) // nothing can be compared with it
		if err != nil {
			return nil, err
		}
		maps.Copy(leads, search.leads(index))
	}
	return leads, nil
}

func addedLines(change git.Change) []string {
	lines := make([]string, len(change.Added))
	for i, j := range change.Added {
		lines[i] = change.New[j]
	}
	return lines
}

func (f Finder) follow(ctx context.Context, leads map[string][]lead) (map[string]Found, error) {
	if len(leads) == 0 {
		return nil, nil
	}
	commits, err := f.repo.CommitsByID(ctx, slices.Sorted(maps.Keys(leads)))
	if err != nil {
		return nil, err
	}
	witnessed := outcome.HistoryOf(f.repo).Read().Latest()
	found := map[string]Found{}
	for chunk := range slices.Chunk(commits, heirChunk) {
		donors := map[string][]string{}
		for _, commit := range chunk {
			named := namesOrigin(commit)
			if commit.IsRevert() || !named && witnessed[commit.ID].Original {
				continue
			}
			for _, lead := range leads[commit.ID] {
				if (lead.strong || named) && !f.later[lead.donor] {
					donors[commit.ID] = append(donors[commit.ID], lead.donor)
				}
			}
		}
		if err := f.judge(ctx, donors, found); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// judge adds to found the notes that the donors give their commits.
func (f Finder) judge(ctx context.Context, donors map[string][]string, found map[string]Found) error {
	if len(donors) == 0 {
		return nil
	}
	t, err := f.newTrial(ctx, donors)
	if err != nil {
		return err
	}
	for id := range donors {
		heir := *t.commits[id]
		accepted, method := t.accept(&heir)
		heir.Note = nil
		result := lineage.Rewrite{Candidates: accepted, Partial: method != ByPatchID, Heirs: []*lineage.Commit{&heir}}.Inherit().Heirs[0]
		if result.Note.Len() > 0 {
			found[id] = Found{result.Note, method, result.From}
		}
	}
	return nil
}
