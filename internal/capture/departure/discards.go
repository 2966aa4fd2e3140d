package departure

import (
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/provenance"
)

// Discards returns the signs that the latest moves of HEAD threw away work on the
// changed files. Without a reset or a checkout among them it does no I/O.
func Discards(repo *git.Repo, moves []git.ReflogEntry, changes []provenance.Change) map[string]provenance.Discard {
	discards := map[string]provenance.Discard{}
	left, stayed := lastDepartures(moves)
	if left > stayed {
		At(repo, moves, left).addCommitted(discards, changes)
	}
	if stayed > 0 {
		At(repo, moves, stayed).addUncommitted(discards, changes)
	}
	return discards
}

// lastDepartures returns the last move that left a new commit for good, and the
// last reset that stayed where it was, as a stash does too. Each is 0 if there is none.
func lastDepartures(moves []git.ReflogEntry) (left, stayed int) {
	for i := 1; i < len(moves); i++ {
		before, move := moves[i-1], moves[i]
		returns := func(later git.ReflogEntry) bool { return later.Commit == before.Commit }
		switch {
		case move.Action == "reset" && move.Commit == before.Commit:
			stayed = i
		case (move.Action == "reset" || move.Action == "checkout") && isCommit(before) && !slices.ContainsFunc(moves[i:], returns):
			left = i
		}
	}
	return left, stayed
}

// addCommitted doubts the work that went into the commit that was left.
func (d Departure) addCommitted(discards map[string]provenance.Discard, changes []provenance.Change) {
	committed := slices.MinFunc([]time.Time{d.arrival.When.Add(time.Second), d.at}, time.Time.Compare)
	for _, change := range changes {
		switch fate, _ := d.Fate(change.Path); fate {
		case Kept:
			clear(discards)
			return
		case Remade, Replaced:
			discards[change.Path] = provenance.Discard{At: committed, Certain: fate == Replaced}
		case Unknown:
		}
	}
}

// addUncommitted doubts the work in the files that git put back. One that was
// remade later has most likely come out of the stash.
func (d Departure) addUncommitted(discards map[string]provenance.Discard, changes []provenance.Change) {
	if !d.exact {
		return
	}
	for _, change := range changes {
		if fate, born := d.Fate(change.Path); fate == Replaced && change.OldPath != "" {
			discards[change.Path] = provenance.Discard{At: born, Certain: true}
		}
	}
}
