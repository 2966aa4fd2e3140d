package review

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/rewrite/lineage"
	"github.com/git-ctx/ctx/internal/store/notes"
)

// noteRewritten stores and returns the notes for the commits that a squash or a
// rebase made of the originals, and says which of the two it was.
func (c *clone) noteRewritten(ctx context.Context, l landing) (map[string]*notes.Note, string, error) {
	pairs, err := c.findPairs(ctx, l.commit, l.originals)
	if err != nil || l.rebased && len(pairs) == 0 {
		return nil, "a rebase", err
	}
	replaced, method := map[string][]string{l.commit: git.IDs(l.originals)}, "a squash"
	if len(pairs) > 0 {
		replaced, method = map[string][]string{}, "a rebase"
	}
	for _, pair := range pairs {
		replaced[pair.rebased] = []string{pair.original}
	}
	commits, err := c.withNotes(ctx, l.originals, slices.Collect(maps.Keys(replaced)))
	if err != nil {
		return nil, "", err
	}
	written := map[string]*notes.Note{}
	for heir, old := range replaced {
		result := lineage.Rewrite{Replaced: commits.Get(old), Heirs: commits.Get([]string{heir}), Partial: l.holdsOthers}.Inherit()
		if note := result.Heirs[0].Note; note.Len() > 0 {
			written[heir] = note
		}
	}
	return written, method, c.notes.Add(ctx, written)
}

// noteKept returns the notes of commits that landed as they were. It stores those
// that look-up recovers for a branch that the forge had rebased.
func (c *clone) noteKept(ctx context.Context, commits []git.Commit) (map[string]*notes.Note, error) {
	if err := c.fetchContent(ctx, commits); err != nil { // publishing reads their diffs too
		return nil, err
	}
	found, err := query.New(c.Repo, config.Config{}).Commits(ctx, git.IDs(commits))
	if err != nil {
		return nil, err
	}
	known := map[string]*notes.Note{}
	for _, commit := range found {
		if commit.Note != nil && !commit.Link.IsTranscript() {
			known[commit.ID] = commit.Note
		}
	}
	return known, c.notes.Add(ctx, known)
}

// withNotes reads commits with their changes and notes. Look-up recovers the note
// of an original that the forge made when it rebased the branch.
func (c *clone) withNotes(ctx context.Context, originals []git.Commit, heirs []string) (lineage.Set, error) {
	commits, ids := lineage.Set{}, append(git.IDs(originals), heirs...)
	if err := commits.ReadNotes(ctx, c.notes, ids); err != nil {
		return nil, err
	}
	lacking := slices.DeleteFunc(git.IDs(originals), func(id string) bool { return commits[id].Note != nil })
	recovered, err := query.New(c.Repo, config.Config{}).Commits(ctx, lacking)
	if err != nil {
		return nil, err
	}
	for _, commit := range recovered {
		commits[commit.ID].Note = commit.Note
	}
	return commits, commits.Load(ctx, c.Repo, ids)
}

func (c *clone) findPairs(ctx context.Context, merged string, originals []git.Commit) ([]pair, error) {
	landed, err := c.Commits(ctx, "--first-parent", "--max-count="+strconv.Itoa(len(originals)), merged, "--")
	if err != nil {
		return nil, err
	}
	// Only a commit by one of the same authors at the same time can pair, so the others' files are not needed.
	if end := slices.IndexFunc(landed, func(l git.Commit) bool {
		return !slices.ContainsFunc(originals, func(o git.Commit) bool { return sameAuthorship(o, l) })
	}); end >= 0 {
		landed = landed[:max(end, 1)]
	}
	commits := slices.Concat(originals, landed)
	if err := c.fetchContent(ctx, commits); err != nil {
		return nil, err
	}
	patchIDs, err := c.PatchIDs(ctx, git.IDs(commits))
	return pairRebased(originals, landed, patchIDs), err
}
