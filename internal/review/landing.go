package review

import (
	"context"
	"slices"

	"github.com/git-ctx/ctx/internal/git"
)

// A landing is what a merge made of a request's commits.
type landing struct {
	originals []git.Commit // the request's own, newest first
	commit    string       // the newest that came of them; empty if the trunk has none
	kept      bool         // the trunk holds the originals as they were
	rebased   bool         // commit was found by its likeness to one original, so it is no squash
	// holdsOthers means that another request landed some of the originals, as when
	// a branch was started from one that has been squashed since.
	holdsOthers bool
}

func (c *clone) findLanding(ctx context.Context, request Request) (l landing, err error) {
	head, merged := request.Head.Commit, request.MergedAs
	tip, err := c.fetchRequest(ctx, request, request.Trunk)
	if err != nil {
		return l, err
	}
	onTrunk, err := c.isAncestor(ctx, merged, tip)
	if err == nil && !onTrunk && merged == head {
		return c.findRebased(ctx, head, tip)
	}
	if err != nil || !onTrunk {
		return l, err
	}
	if l.kept, err = c.isAncestor(ctx, head, merged); err != nil {
		return l, err
	}
	l.commit = merged
	outside := []string{"^" + merged + "^"} // the trunk before the merge
	// Only the forge knows where a layer of a stack starts, or a head that got there with no merge commit.
	earlier, _ := c.isAncestor(ctx, head, merged+"^")
	if earlier || merged == head {
		outside = nil
	}
	if outside == nil || request.Base.Name != request.Trunk {
		if err := c.fetchMissing(ctx, request.Base.Commit); err != nil {
			return l, err
		}
		outside = append(outside, "^"+request.Base.Commit)
	}
	// A merge that does not hold the head joins a rebased or squashed copy of it.
	if copied, err := c.ResolveCommit(ctx, merged+"^2"); err == nil && !l.kept {
		l.commit = copied
	}
	l.originals, err = c.Commits(ctx, slices.Concat([]string{"--topo-order", "--end-of-options", head}, outside, []string{"--"})...)
	return l, err
}

// findRebased looks on the trunk for the copies that a forge made to fast-forward.
func (c *clone) findRebased(ctx context.Context, head, tip string) (l landing, err error) {
	if l.originals, err = c.Commits(ctx, "--topo-order", "--end-of-options", head, "^"+tip, "--"); err != nil {
		return l, err
	}
	trunk, err := c.Commits(ctx, "--first-parent", "--end-of-options", tip, "^"+head, "--")
	if i := slices.IndexFunc(trunk, func(landed git.Commit) bool {
		return slices.ContainsFunc(l.originals, func(own git.Commit) bool { return sameAuthorship(own, landed) && sameMessage(own, landed) })
	}); i >= 0 {
		l.commit, l.rebased = trunk[i].ID, true
	}
	return l, err
}

// isAncestor is false of a commit that the clone lacks.
func (c *clone) isAncestor(ctx context.Context, commit, of string) (bool, error) {
	if present, err := c.PresentCommits(ctx, []string{commit}); err != nil || len(present) == 0 {
		return false, err
	}
	_, err := c.Run(ctx, "merge-base", "--is-ancestor", "--end-of-options", commit, of)
	if git.ExitCode(err) == 1 {
		return false, nil
	}
	return err == nil, err
}
