package search

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
)

// A standing says how near a commit is to the user's work. Less is nearer.
type standing int

const (
	inHead standing = iota
	inAnyRef
	unreachable
)

// A place is a commit that a step could be shown on.
type place struct {
	git.Commit
	standing
}

// places returns those of the commits that the repository has.
func (x *Index) places(ctx context.Context, ids []string) (map[string]place, error) {
	present, err := x.repo.PresentCommits(ctx, ids)
	if err != nil {
		return nil, err
	}
	commits, err := x.repo.CommitsByID(ctx, present)
	if err != nil {
		return nil, err
	}
	places := make(map[string]place, len(commits))
	for _, commit := range commits {
		places[commit.ID] = place{commit, unreachable}
	}
	for level, refs := range [][]string{inHead: {"HEAD"}, inAnyRef: {"--branches", "--remotes", "--tags"}} {
		if len(present) == 0 {
			break
		}
		tips, err := x.repo.Line(ctx, slices.Concat([]string{"rev-list", "--no-walk", "--ignore-missing"}, refs, []string{"--"})...)
		if err != nil {
			return nil, err
		}
		reached, err := x.repo.Reachable(ctx, present, strings.Fields(tips))
		if err != nil {
			return nil, err
		}
		for _, id := range reached {
			places[id] = place{places[id].Commit, standing(level)}
		}
		present = slices.DeleteFunc(present, func(id string) bool { return places[id].standing != unreachable })
	}
	return places, nil
}

// comparePlaces puts the nearest commit first, and then the oldest: later notes
// repeat a step only as context.
func comparePlaces(a, b place) int {
	return cmp.Or(cmp.Compare(a.standing, b.standing), a.Author.When.Compare(b.Author.When), cmp.Compare(a.ID, b.ID))
}
