package provenance

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/system/lines"
)

// Resolve reads stored claims against a commit's own change to one file, and
// returns a source for each line of change.New. Lines that the commit did not
// add, and lines that nothing explains, are [Other].
//
// A claim on the change's own blob is taken as it is. Any other is aligned with
// the file by its fingerprints, and a line whose place is ambiguous is [Other].
// Claims on neither of the change's paths are ignored; see [Distribute].
func Resolve(change Change, claims []Claim) []Source {
	sources := make([]Source, len(change.New))
	exact, shifted := concerning(change, claims)
	added := mask(change.Added, len(change.New))
	if len(shifted) > 0 && len(change.Added) > 0 {
		realign(sources, change, added, shifted)
	}
	settled := make([]bool, len(sources))
	for _, claim := range exact {
		for j, entry := range claim.entries() {
			if j < 0 || j >= len(sources) || !entry.Origin.Credited() || entry.print != FingerprintOf(change.New[j]) {
				continue
			}
			if !settled[j] || compareSources(entry.Source, sources[j]) < 0 {
				sources[j], settled[j] = entry.Source, true
			}
		}
	}
	for j := range sources {
		if !added[j] || !sources[j].Origin.Credited() {
			sources[j] = Source{Origin: Other}
		}
	}
	return sources
}

// concerning picks the claims on a change's own blob, and those on other
// versions of its file.
func concerning(change Change, claims []Claim) (exact, shifted []Claim) {
	for _, claim := range claims {
		switch {
		case claim.Path != change.Path && claim.Path != change.OldPath:
		case claim.Blob == change.Blob:
			exact = append(exact, claim)
		default:
			shifted = append(shifted, claim)
		}
	}
	return exact, shifted
}

// compareSources puts the better explanation of one line first. It is a total
// order, so that the order of claims in a note never matters.
func compareSources(a, b Source) int {
	return cmp.Or(
		cmp.Compare(a.Origin, b.Origin), // agent, command, edited
		cmp.Compare(a.Agent, b.Agent), cmp.Compare(a.Session, b.Session), cmp.Compare(a.Call, b.Call),
		cmp.Compare(a.Evidence, b.Evidence), cmp.Compare(a.Model, b.Model))
}

// Reclaim returns a fresh claim for a rewritten commit's change. It has no runs
// and no deletions if the claims explain nothing of it.
func Reclaim(change Change, claims []Claim) Claim {
	claim := newClaim(change, slices.All(Resolve(change, claims)))
	surviving := callsIn(claim)
	counts := map[Source]int{}
	exact, shifted := concerning(change, claims)
	for i, stored := range slices.Concat(exact, shifted) {
		wrote := callsIn(stored)
		for _, deletion := range stored.Deleted {
			// A call whose lines went to another commit took its deletions along.
			if i < len(exact) || surviving[deletion.Call] || !wrote[deletion.Call] {
				counts[deletion.Source] = max(counts[deletion.Source], deletion.Lines)
			}
		}
	}
	for source, count := range counts {
		claim.Deleted = append(claim.Deleted, Deletion{count, source})
	}
	slices.SortFunc(claim.Deleted, func(a, b Deletion) int { return compareSources(a.Source, b.Source) })
	left := len(change.Removed)
	for i := range claim.Deleted {
		claim.Deleted[i].Lines = max(0, min(claim.Deleted[i].Lines, left))
		left -= claim.Deleted[i].Lines
	}
	claim.Deleted = slices.DeleteFunc(claim.Deleted, func(d Deletion) bool { return d.Lines == 0 })
	return claim
}

func callsIn(claim Claim) map[string]bool {
	calls := map[string]bool{}
	for _, run := range claim.Runs {
		if run.Origin.Credited() {
			calls[run.Call] = true
		}
	}
	return calls
}

// Distribute sorts a note's claims by the Path of the change that each concerns.
// changes must be all that the commit has. A claim on a path that the commit
// does not touch goes, under that change's path, to the change that adds most of
// its lines: the file was renamed before a squash or in an amend.
func Distribute(changes []Change, claims []Claim) map[string][]Claim {
	paths := make(map[string]string, len(changes))
	for _, change := range changes {
		paths[cmp.Or(change.OldPath, change.Path)] = change.Path
	}
	for _, change := range changes {
		paths[change.Path] = change.Path
	}
	var homes map[Fingerprint]string
	sorted := map[string][]Claim{}
	for _, claim := range claims {
		path, known := paths[claim.Path]
		if !known {
			if homes == nil {
				homes = homesOf(changes)
			}
			path = claim.home(homes)
		}
		if claim.Path = path; path != "" {
			sorted[path] = append(sorted[path], claim)
		}
	}
	return sorted
}

// homesOf maps each telling line that is added to a file with a new name to
// that file, or to "" if it is added to several.
func homesOf(changes []Change) map[Fingerprint]string {
	homes := map[Fingerprint]string{}
	for _, change := range changes {
		if change.OldPath == change.Path {
			continue
		}
		for _, j := range change.Added {
			print := FingerprintOf(change.New[j])
			if home, seen := homes[print]; seen && home != change.Path {
				homes[print] = ""
			} else if !lines.Stock(change.New[j]) {
				homes[print] = change.Path
			}
		}
	}
	return homes
}

// home returns the file that has a good part of the claimed lines, or "".
func (c Claim) home(homes map[Fingerprint]string) string {
	best, votes, total := "", map[string]int{}, 0
	for _, entry := range c.entries() {
		if !entry.Origin.Credited() || entry.print == FingerprintOf("") {
			continue
		}
		total++
		if home := homes[entry.print]; home != "" {
			if votes[home]++; votes[home] > votes[best] {
				best = home
			}
		}
	}
	// Brackets and boilerplate count in the total but cast no vote.
	if votes[best] < min(2, total) || 3*votes[best] < total {
		return ""
	}
	return best
}

// Respaced maps each added line that differs from the parent's text in white
// space alone to the line that had that text: an index into change.New to one
// into change.Old. Such a line is never claimed, because whoever wrote the old
// line is still its author.
func Respaced(change Change) map[int]int {
	if len(change.Added) == 0 || len(change.Removed) == 0 {
		return nil
	}
	p := lines.Pair(lines.NewText(change.Old), lines.NewText(change.New))
	p.Reflow(lines.Squeeze)
	p.Extend()
	pairs := map[int]int{}
	for _, j := range change.Added {
		link := p.Links[j]
		if link.Relation != lines.Fresh && respaces(change, link.From, j) {
			pairs[j] = link.From
		}
	}
	return pairs
}

// Reformatted maps each line of after that a formatter may have made from lines of
// before, which are not the same, to the indexes of those lines.
func Reformatted(path string, before, after []string) map[int][]int {
	old := lines.NewText(before)
	for i, line := range before {
		if lines.Trivial(line) && strings.ContainsAny(line, "()") {
			old.Keys[i] = 0 // a formatter adds these, so an equal one may be of another statement
		}
	}
	p := lines.Pair(old, lines.NewText(after))
	p.Reflow(lines.EssenceIn(path))
	p.Extend()
	p.Unfold()
	parts := map[int][]int{}
	for j, link := range p.Links {
		for i := link.From; i < link.To && link.Relation == lines.Reflowed; i++ {
			if !lines.Trivial(before[i]) || link.To-link.From == 1 {
				parts[j] = append(parts[j], i)
			}
		}
		if parts[j] == nil && parts[j-1] != nil && link.Relation != lines.Same && !lines.Blank(after[j]) && closingBracket(after[j]) >= 0 {
			parts[j] = parts[j-1]
		}
	}
	return parts
}

// respaces reports whether a new line stands for an old one with the same text.
func respaces(change Change, old, new int) bool {
	_, removed := slices.BinarySearch(change.Removed, old)
	if change.Old[old] == change.New[new] {
		// Git paired it otherwise, unless it is a last line that gained or lost its ending.
		return removed && (old == len(change.Old)-1 || new == len(change.New)-1)
	}
	// If git shows the old bracket as unchanged, there is one more now.
	return removed || !lines.Trivial(change.New[new])
}
