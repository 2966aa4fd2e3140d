package review

import (
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
)

// A pair is a request's commit and its rebased copy.
type pair struct{ original, rebased string }

// pairRebased returns the pairs that prove a rebase, or none, which means a
// squash. Originals is the request's commits, and landed is the base
// branch's first parents from the merged commit on, both newest first. Commits
// with no patch id are merges or empty, and a rebase drops them.
//
// Counting commits would not do: after a squash, those before the merged one are
// other people's.
func pairRebased(originals, landed []git.Commit, patchIDs map[string]string) []pair {
	unpaired := slices.DeleteFunc(slices.Clone(originals), func(c git.Commit) bool { return patchIDs[c.ID] == "" })
	var pairs []pair
	identical := false
	for _, rebased := range landed {
		i := indexOfOriginal(unpaired, rebased, patchIDs)
		if i < 0 || len(rebased.Parents) != 1 {
			break
		}
		identical = patchIDs[unpaired[i].ID] == patchIDs[rebased.ID] && sameMessage(unpaired[i], rebased)
		pairs, unpaired = append(pairs, pair{unpaired[i].ID, rebased.ID}), slices.Delete(unpaired, i, i+1)
	}
	// A rebase also drops a commit whose change the base has already. One pair out
	// of several is then proof only if both the change and the message are the same:
	// a squash can take a commit's message, or have its change if the rest cancel out.
	if len(pairs) == 1 && len(unpaired) > 0 && !identical {
		return nil
	}
	return pairs
}

// indexOfOriginal prefers the same change to the same message, which commits can share.
func indexOfOriginal(originals []git.Commit, rebased git.Commit, patchIDs map[string]string) int {
	if i := slices.IndexFunc(originals, func(c git.Commit) bool { return sameAuthorship(c, rebased) && patchIDs[c.ID] == patchIDs[rebased.ID] }); i >= 0 {
		return i
	}
	return slices.IndexFunc(originals, func(c git.Commit) bool { return sameAuthorship(c, rebased) && sameMessage(c, rebased) })
}

func sameMessage(a, b git.Commit) bool {
	return strings.TrimSpace(a.Message) == strings.TrimSpace(b.Message)
}

// sameAuthorship holds across a rebase, and not for a stranger who made the same change.
func sameAuthorship(a, b git.Commit) bool {
	return a.Author.Email == b.Author.Email && a.Author.When.Equal(b.Author.When)
}
