// Package rewrite carries notes to the commits that git makes out of others. It
// finds each commit's predecessors, and leaves it to package lineage to say which
// of their lines and sessions the commit has.
//
// An ordinary commit costs it a few looks for files that are not there, and no process.
package rewrite

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/rewrite/lineage"
	"github.com/git-ctx/ctx/internal/rewrite/recovery"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/store/outcome"
)

const (
	// groupChunk groups of a rebase are in memory at a time.
	groupChunk = 100
	// recoveryTime bounds the search for the notes of predecessors that have none.
	// It is generous, because look-up recovers nothing for an heir with a note of its own.
	recoveryTime = 8 * time.Second
)

// A Carrier carries the notes of one work tree's rewrites.
type Carrier struct {
	repo    *git.Repo
	store   *notes.Store
	history outcome.History
}

// New returns a carrier. It does no I/O.
func New(repo *git.Repo) Carrier {
	return Carrier{repo, notes.In(repo), outcome.HistoryOf(repo)}
}

// A Succession is what recording still has to do after a rewrite.
type Succession struct {
	Heirs map[string][]string // of each old commit
	// Resolved are commits that ran no commit hook, and have lines of their own.
	Resolved []string
}

// A group is a [lineage.Rewrite], in ids.
type group struct {
	replaced, candidates, earlier, heirs []string

	doubtful, picked, partial, reexamined bool
	inWorkTree                            bool // the work tree may have more of the old commits' lines
	unexamined                            bool // no hook has looked for sessions behind the heirs
}

func (g group) old() []string { return slices.Concat(g.replaced, g.candidates) }

func (g group) made() []string { return slices.Concat(g.earlier, g.heirs) }

func (g group) all() []string { return slices.Concat(g.old(), g.made()) }

// matters reports whether carrying can change anything.
func (g group) matters(commits lineage.Set) bool {
	hasNote := func(id string) bool { return commits[id].Note != nil }
	return g.unexamined || slices.ContainsFunc(g.old(), hasNote) || !g.reexamined && slices.ContainsFunc(g.heirs, hasNote)
}

// carry stores the heirs' notes. It returns the paths that the last group leaves uncommitted.
func (c Carrier) carry(ctx context.Context, groups ...group) (succession Succession, uncommitted []string, err error) {
	succession.Heirs = map[string][]string{}
	for _, g := range groups {
		for _, old := range g.old() {
			succession.Heirs[old] = append(succession.Heirs[old], g.heirs...)
		}
	}
	finder := recovery.New(c.repo).Before(setOf(idsOf(groups, group.made)))
	var recoveryErr error // it does not hold up the notes that are there
	for chunk := range slices.Chunk(groups, groupChunk) {
		commits := lineage.Set{}
		if err := commits.ReadNotes(ctx, c.store, idsOf(chunk, group.all)); err != nil {
			return succession, nil, err
		}
		recoveryErr = cmp.Or(recoveryErr, c.recoverNotes(ctx, finder, commits, idsOf(chunk, group.old)))
		chunk = slices.DeleteFunc(slices.Clone(chunk), func(g group) bool { return !g.matters(commits) })
		err := commits.Load(ctx, c.repo, idsOf(chunk, group.all))
		if err != nil {
			return succession, nil, err
		}
		changed := map[string]*notes.Note{}
		for _, g := range chunk {
			result := c.rewriteOf(g, commits).Inherit()
			for _, heir := range result.Heirs {
				if !heir.Note.Equal(commits[heir.Commit].Note) {
					changed[heir.Commit] = heir.Note
				}
				if heir.Novel && g.unexamined {
					succession.Resolved = append(succession.Resolved, heir.Commit)
				}
			}
			uncommitted = result.Uncommitted
		}
		if len(changed) > 0 {
			err = c.store.Replace(ctx, changed)
		} else if len(chunk) > 0 {
			err = c.store.Recover(ctx) // git's copy erases a note that lands while it runs
		}
		if err != nil {
			return succession, nil, err
		}
	}
	return succession, uncommitted, recoveryErr
}

func idsOf(groups []group, of func(group) []string) (ids []string) {
	for _, g := range groups {
		ids = append(ids, of(g)...)
	}
	return ids
}

// recoverNotes looks for the notes of old commits that were themselves rewritten
// without a hook.
func (c Carrier) recoverNotes(ctx context.Context, finder recovery.Finder, commits lineage.Set, ids []string) error {
	if ids = slices.DeleteFunc(ids, func(id string) bool { return commits[id].Note != nil }); len(ids) == 0 {
		return nil
	}
	events := c.history.Read().Latest()
	ids = slices.DeleteFunc(ids, func(id string) bool { return events[id].Original })
	ctx, cancel := context.WithTimeout(ctx, recoveryTime)
	defer cancel()
	headers, headersErr := c.repo.CommitsByID(ctx, ids)
	found, err := finder.FindFor(ctx, headers)
	if err := cmp.Or(headersErr, err); err != nil {
		return fmt.Errorf("recovering the notes of the old commits: %w", err)
	}
	for id, recovered := range found {
		commits[id].Note = recovered.Note
	}
	return nil
}

func (c Carrier) rewriteOf(g group, commits lineage.Set) lineage.Rewrite {
	r := lineage.Rewrite{
		Replaced: commits.Get(g.replaced), Candidates: commits.Get(g.candidates), Earlier: commits.Get(g.earlier),
		Heirs: commits.Get(g.heirs), Doubtful: g.doubtful, Picked: g.picked, Partial: g.partial, Reexamined: g.reexamined,
	}
	// Where git's copy is all that an heir has, it need not be read twice.
	if last := len(r.Heirs) - 1; len(r.Replaced) == 1 && r.Heirs[last].Note.Equal(r.Replaced[0].Note) {
		bare := *r.Heirs[last]
		bare.Note, r.Heirs[last] = nil, &bare
	}
	if g.inWorkTree {
		r.WorkTree = func(path string) []string { return git.ReadWorkTree(c.repo.WorkTree, path) }
	}
	return r
}
