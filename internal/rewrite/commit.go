package rewrite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/rewrite/recovery"
	"github.com/git-ctx/ctx/internal/store/state"
	"github.com/git-ctx/ctx/internal/system/disk"
)

const (
	// Moves is how much of the reflog a carrier should be given.
	Moves = 16
	// maxUndone bounds the commits that a reset or a squash can pass on.
	maxUndone = 1000
)

// Committed carries notes to the commit that the last of the moves made. It is
// for the post-commit hook, and leaves an amend to [Carrier.Amended].
func (c Carrier) Committed(ctx context.Context, commit string, moves []git.ReflogEntry) (Succession, error) {
	if len(moves) > 0 && moves[len(moves)-1].Action == "commit (amend)" {
		return Succession{}, nil
	}
	g := group{heirs: []string{commit}}
	// At a conflict, git has not made the commit that it would amend at an edit stop.
	if stopped := c.repo.ReadFile(rebaseMerge + "/stopped-sha"); git.IsID(stopped) && !c.repo.Has(rebaseMerge+"/amend") {
		g.candidates = []string{stopped}
	}
	return c.carryOne(ctx, g, moves)
}

// Amended carries notes to an amended commit, after git's own copy.
func (c Carrier) Amended(ctx context.Context, pair Pair) (Succession, error) {
	if c.repo.Has(rebaseMerge) {
		if err := c.logAmend(pair); err != nil || !c.repo.Has(rebaseMerge+"/stopped-sha") {
			return Succession{}, err
		}
	}
	if pair.Old == pair.New {
		return Succession{}, nil
	}
	moves, _ := c.repo.Reflog(ctx, Moves) // git may keep none
	return c.carryOne(ctx, group{replaced: []string{pair.Old}, heirs: []string{pair.New}}, moves)
}

// carryOne adds to a group of one heir the other commits that it may come from.
func (c Carrier) carryOne(ctx context.Context, g group, moves []git.ReflogEntry) (Succession, error) {
	i := state.ReadDraft(c.repo).Source
	if err := state.DropDraft(c.repo); err != nil || i.Revert {
		return Succession{}, err
	}
	if i.Picked != "" {
		g.replaced, g.partial = append(g.replaced, i.Picked), true
		succession, _, err := c.carry(ctx, g)
		return succession, err
	}
	g.inWorkTree, g.reexamined = true, g.candidates == nil
	staged, stagedErr := c.staged(ctx, g.heirs[0], i)
	undone, undoneAt, undoneErr := c.undone(ctx, g.heirs[0], moves)
	rest, restErr := c.remainderFor(ctx, g.heirs[0])
	if err := errors.Join(stagedErr, undoneErr, restErr); err != nil {
		return Succession{}, err
	}
	g.doubtful, g.picked = g.candidates == nil, i.Message != "" && staged != nil
	g.candidates = slices.Concat(g.candidates, staged, undone, rest.Old)
	// A piece that is being rewritten again gives its lines back.
	g.earlier = slices.DeleteFunc(rest.Earlier, func(id string) bool { return slices.Contains(g.old(), id) })
	if len(g.old()) == 0 {
		return Succession{}, nil
	}
	succession, paths, err := c.carry(ctx, g)
	if err == nil && rest.Old != nil {
		err = disk.Remove(c.remainderPath())
	}
	if len(paths) == 0 && len(undone)+len(rest.Old) == 0 {
		return succession, err
	}
	return succession, errors.Join(err, c.keep(ctx, remainder{g.old(), g.made(), paths, cmp.Or(undoneAt, rest.Since, time.Now())}))
}

// staged returns the commits whose changes git put in the index without committing.
func (c Carrier) staged(ctx context.Context, commit string, i state.Source) ([]string, error) {
	if i.Message == "" {
		return i.Squashed[:min(len(i.Squashed), maxUndone)], nil
	}
	headers, err := c.repo.CommitsByID(ctx, []string{commit})
	if len(headers) == 0 {
		return nil, err
	}
	return recovery.New(c.repo).Picked(ctx, headers[0], i.Message)
}

// Applied carries a note to the commit that git am just made, from the commit
// that its patch names. It is for the post-applypatch hook.
func (c Carrier) Applied(ctx context.Context) (Succession, error) {
	number, _ := strconv.Atoi(c.repo.ReadFile(rebaseApply + "/next")) // there is no patch 0
	header, _, _ := strings.Cut(c.repo.ReadFile(fmt.Sprintf("%s/%04d", rebaseApply, number)), "\n")
	fields := strings.Fields(header)
	if len(fields) < 2 || fields[0] != "From" || !git.IsID(fields[1]) {
		return Succession{}, nil
	}
	commit, headErr := c.repo.Head(ctx)
	present, err := c.repo.PresentCommits(ctx, fields[1:2])
	if err := errors.Join(headErr, err); err != nil || commit == fields[1] {
		return Succession{}, err
	}
	// A patch may have been edited, or name any commit at all.
	succession, _, err := c.carry(ctx, group{candidates: fields[1:2], heirs: []string{commit}, partial: true, unexamined: len(present) > 0})
	return succession, err
}
