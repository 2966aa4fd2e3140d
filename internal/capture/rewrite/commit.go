package rewrite

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/capture/recovery"
	"github.com/git-ctx/ctx/internal/capture/state"
	"github.com/git-ctx/ctx/internal/disk"
	"github.com/git-ctx/ctx/internal/git"
)

const (
	// Moves is how much of the reflog a carrier should be given.
	Moves = 16
	// maxUndone bounds the commits that a reset or a squash can pass on.
	maxUndone = 1000
	// remainderLifetime is how long lines that were taken out of a commit wait for another.
	remainderLifetime = 7 * 24 * time.Hour
)

// A remainder is the rest of a split: lines of old commits that are still only
// in the work tree.
type remainder struct {
	Old     []string  `json:"old"`
	Earlier []string  `json:"earlier"` // the pieces so far
	Paths   []string  `json:"paths"`
	Since   time.Time `json:"since"`
}

// Committed carries notes to the commit that the last of the moves made. It is
// for the post-commit hook, and leaves an amend to [Carrier.Amended].
func (c Carrier) Committed(ctx context.Context, commit string, moves []git.ReflogEntry) (Outcome, error) {
	if len(moves) > 0 && moves[len(moves)-1].Action == "commit (amend)" {
		return Outcome{}, nil
	}
	g := group{heirs: []string{commit}}
	// At a conflict, git has not made the commit that it would amend at an edit stop.
	if stopped := c.repo.ReadFile(rebaseMerge + "/stopped-sha"); git.IsID(stopped) && !c.repo.Has(rebaseMerge+"/amend") {
		g.candidates = []string{stopped}
	}
	return c.carryOne(ctx, g, moves)
}

// Amended carries notes to an amended commit, after git's own copy.
func (c Carrier) Amended(ctx context.Context, pair Pair) (Outcome, error) {
	if c.repo.Has(rebaseMerge) {
		if err := c.logAmend(pair); err != nil || !c.repo.Has(rebaseMerge+"/stopped-sha") {
			return Outcome{}, err
		}
	}
	if pair.Old == pair.New {
		return Outcome{}, nil
	}
	moves, _ := c.repo.Reflog(ctx, Moves) // git may keep none
	return c.carryOne(ctx, group{replaced: []string{pair.Old}, heirs: []string{pair.New}}, moves)
}

// carryOne adds to a group of one heir the other commits that it may come from.
func (c Carrier) carryOne(ctx context.Context, g group, moves []git.ReflogEntry) (Outcome, error) {
	i := c.readIntent()
	if err := disk.Remove(c.intentPath()); err != nil || i.Revert {
		return Outcome{}, err
	}
	if i.Picked != "" {
		g.replaced, g.partial = append(g.replaced, i.Picked), true
		outcome, _, err := c.carry(ctx, g)
		return outcome, err
	}
	g.inWorkTree, g.reexamined = true, g.candidates == nil
	staged, stagedErr := c.staged(ctx, g.heirs[0], i)
	undone, undoneErr := c.undone(ctx, g.heirs[0], moves)
	rest, restErr := c.remainderFor(ctx, g.heirs[0])
	if err := errors.Join(stagedErr, undoneErr, restErr); err != nil {
		return Outcome{}, err
	}
	g.doubtful = g.candidates == nil && staged == nil
	g.candidates = slices.Concat(g.candidates, staged, undone, rest.Old)
	// A piece that is being rewritten again gives its lines back.
	g.earlier = slices.DeleteFunc(rest.Earlier, func(id string) bool { return slices.Contains(g.old(), id) })
	if len(g.old()) == 0 {
		return Outcome{}, nil
	}
	outcome, paths, err := c.carry(ctx, g)
	switch {
	case len(paths) > 0:
		err = state.Save(c.remainderPath(), remainder{g.old(), append(g.earlier, g.heirs...), paths, time.Now()})
	case err == nil && rest.Old != nil:
		err = disk.Remove(c.remainderPath())
	}
	return outcome, err
}

// staged returns the commits whose changes git put in the index without committing.
func (c Carrier) staged(ctx context.Context, commit string, i intent) ([]string, error) {
	if i.Message == "" {
		return i.Squashed[:min(len(i.Squashed), maxUndone)], nil
	}
	headers, err := c.repo.CommitsByID(ctx, []string{commit})
	if len(headers) == 0 {
		return nil, err
	}
	return recovery.New(c.repo).Picked(ctx, headers[0], i.Message)
}

// undone returns the commits that resets since the commit before took off the
// branch. The reflog does not say whether they kept their changes.
func (c Carrier) undone(ctx context.Context, commit string, moves []git.ReflogEntry) ([]string, error) {
	var tips []string
	for i := len(moves) - 2; i > 0; i-- {
		action, left := moves[i].Action, moves[i-1].Commit
		if action == "reset" && left != moves[i].Commit {
			tips = append(tips, left)
		} else if !slices.Contains([]string{"reset", "checkout", "Branch"}, action) {
			break
		}
	}
	if len(tips) == 0 {
		return nil, nil
	}
	out, err := c.repo.Run(ctx, slices.Concat(
		[]string{"rev-list", "--ignore-missing", "--max-count=" + strconv.Itoa(maxUndone), "^" + commit}, tips, []string{"--"})...)
	return strings.Fields(string(out)), err
}

func (c Carrier) remainderPath() string {
	return c.repo.StatePath("cache", "remainder-"+filepath.Base(c.repo.GitDir))
}

// remainderFor returns the remainder, if a commit changes one of its files.
func (c Carrier) remainderFor(ctx context.Context, commit string) (remainder, error) {
	var rest remainder
	if !state.Load(c.remainderPath(), &rest) {
		return remainder{}, nil
	}
	if time.Since(rest.Since) > remainderLifetime || slices.ContainsFunc(slices.Concat(rest.Old, rest.Earlier), isBadID) {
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

// Applied carries a note to the commit that git am just made, from the commit
// that its patch names. It is for the post-applypatch hook.
func (c Carrier) Applied(ctx context.Context) (Outcome, error) {
	number, _ := strconv.Atoi(c.repo.ReadFile(rebaseApply + "/next")) // there is no patch 0
	header, _, _ := strings.Cut(c.repo.ReadFile(fmt.Sprintf("%s/%04d", rebaseApply, number)), "\n")
	fields := strings.Fields(header)
	if len(fields) < 2 || fields[0] != "From" || !git.IsID(fields[1]) {
		return Outcome{}, nil
	}
	commit, headErr := c.repo.Head(ctx)
	present, err := c.repo.PresentCommits(ctx, fields[1:2])
	if err := errors.Join(headErr, err); err != nil || commit == fields[1] {
		return Outcome{}, err
	}
	// A patch may have been edited, or name any commit at all.
	outcome, _, err := c.carry(ctx, group{candidates: fields[1:2], heirs: []string{commit}, partial: true, unexamined: len(present) > 0})
	return outcome, err
}
