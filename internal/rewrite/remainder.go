package rewrite

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/state"
	"github.com/git-ctx/ctx/internal/system/disk"
)

// remainderLifetime is how long lines that were taken out of a commit wait for another.
const remainderLifetime = 7 * 24 * time.Hour

// A remainder is the rest of a split: lines of old commits that are still only
// in the work tree or the stash.
type remainder struct {
	Old     []string  `json:"old"`
	Earlier []string  `json:"earlier"` // the pieces so far
	Paths   []string  `json:"paths"`
	Since   time.Time `json:"since"`
}

// undone returns the commits that resets since the commit before took off the
// branch, and when the first did. The reflog does not say whether they kept their changes.
func (c Carrier) undone(ctx context.Context, commit string, moves []git.ReflogEntry) (ids []string, since time.Time, err error) {
	tips, since := c.resetFrom(moves[:max(0, len(moves)-1)])
	if len(tips) == 0 {
		return nil, since, nil
	}
	out, err := c.repo.Run(ctx, slices.Concat(
		[]string{"rev-list", "--ignore-missing", "--max-count=" + strconv.Itoa(maxUndone), "^" + commit}, tips, []string{"--"})...)
	return strings.Fields(string(out)), since, err
}

// resetFrom returns the tips that resets have left since the last commit, and when the first did.
func (c Carrier) resetFrom(moves []git.ReflogEntry) (tips []string, since time.Time) {
	for i := len(moves) - 1; i > 0; i-- {
		action, left := moves[i].Action, moves[i-1].Commit
		if action == "reset" && left != moves[i].Commit {
			tips, since = append(tips, left), moves[i].When
		} else if !c.leavesUncommitted(action) {
			break
		}
	}
	return tips, since
}

// Expects reports whether a commit after the moves may have notes to inherit, even
// though git names no source for it.
func (c Carrier) Expects(moves []git.ReflogEntry) bool {
	tips, _ := c.resetFrom(moves)
	return len(tips) > 0 || c.repo.Has(rebaseMerge) || disk.Exists(c.remainderPath())
}

// leavesUncommitted reports whether a move of HEAD can come between a reset and
// the commit of what it left.
func (c Carrier) leavesUncommitted(action string) bool {
	switch verb, _, _ := strings.Cut(action, " "); verb {
	case "reset", "checkout", "Branch", "merge":
		return true
	case "pull", "rebase":
		return !c.repo.Has(rebaseMerge) // at a stop, only what was undone there counts
	}
	return false
}

func (c Carrier) remainderPath() string { return state.RemainderPath(c.repo) }

// remainderFor returns the remainder, if a commit changes one of its files.
func (c Carrier) remainderFor(ctx context.Context, commit string) (remainder, error) {
	var rest remainder
	if !disk.LoadJSON(c.remainderPath(), &rest) {
		return remainder{}, nil
	}
	if time.Since(rest.Since) > remainderLifetime || slices.ContainsFunc(slices.Concat(rest.Old, rest.Earlier), func(id string) bool { return !git.IsID(id) }) {
		return remainder{}, disk.Remove(c.remainderPath())
	}
	changes, err := c.repo.CommitChanges(ctx, commit)
	if !slices.ContainsFunc(changes, func(change git.Change) bool {
		_, found := slices.BinarySearch(rest.Paths, change.Path)
		return found || change.OldPath != change.Path
	}) {
		return remainder{}, err
	}
	return rest, err
}

// keep saves a remainder for the next commits. Its Paths are those in the work
// tree, to which it adds those that have been stashed since it came about.
func (c Carrier) keep(ctx context.Context, rest remainder) error {
	stashed, err := c.stashedSince(ctx, rest.Since)
	if rest.Paths = slices.Compact(slices.Sorted(slices.Values(append(rest.Paths, stashed...)))); len(rest.Paths) == 0 {
		return err
	}
	return errors.Join(err, disk.SaveJSON(c.remainderPath(), rest))
}

// stashedSince returns the paths in the latest stash, unless that is older than a time.
func (c Carrier) stashedSince(ctx context.Context, since time.Time) ([]string, error) {
	parents, err := c.repo.Line(ctx, "log", "--max-count=1", "--ignore-missing", "--no-show-signature", "--format=%H %P",
		"--max-age="+strconv.FormatInt(since.Unix(), 10), "refs/stash", "--")
	ids := strings.Fields(parents) // the stash, its base, the index, and any untracked files
	if err != nil || len(ids) < 3 {
		return nil, err
	}
	tracked, err := c.repo.Run(ctx, "diff-tree", "-r", "-z", "--name-only", ids[1], ids[0])
	var untracked []byte
	if err == nil && len(ids) > 3 {
		untracked, err = c.repo.Run(ctx, "ls-tree", "-r", "-z", "--name-only", "--full-tree", ids[3])
	}
	return strings.FieldsFunc(string(tracked)+string(untracked), func(r rune) bool { return r == 0 }), err
}
