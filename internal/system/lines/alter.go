package lines

import (
	"slices"

	"github.com/git-ctx/ctx/internal/system/align"
)

const (
	maxShift    = 8    // how far from its place a changed line is looked for
	maxAltered  = 5000 // new lines of one text that are looked into
	maxWords    = 100  // of a line that is compared
	minLikeness = 0.6
)

// Survives reports whether a line that was written over another is still to be
// seen in a later form: that form is like it, and has a word that it brought in.
func Survives(written, over, later string) bool {
	own, old, now := wordsOf(written), wordsOf(over), wordsOf(later)
	return likeness(own, now) >= minLikeness &&
		slices.ContainsFunc(own, func(word string) bool { return !slices.Contains(old, word) && slices.Contains(now, word) })
}

func wordsOf(line string) []string {
	var all []string
	for word := range words(line) {
		if all = append(all, word); len(all) == maxWords {
			break
		}
	}
	return all
}

// likeness is the share of two lines' words that both have, weighed by
// length. It is zero unless half of the words of the shorter line are
// shared, and one of those is more than a keyword.
func likeness(a, b []string) float64 {
	var taken [maxWords]bool
	count, shared, total, telling := 0, 0, 0, false
	for _, word := range b {
		total += len(word)
		for i := range a {
			if a[i] == word && !taken[i] {
				taken[i], count, shared, telling = true, count+1, shared+len(word), telling || !isStockWord(word)
				break
			}
		}
	}
	for _, word := range a {
		total += len(word)
	}
	if !telling || 2*count < min(len(a), len(b)) {
		return 0
	}
	// A line that was only added to is still all there.
	if count == len(a) && count > 1 && 3*count >= len(b) {
		return max(minLikeness, float64(2*shared)/float64(total))
	}
	return float64(2*shared) / float64(total)
}

// Closest returns the index of the candidate that is most like line, or
// [align.None] if none is like it.
func Closest(line string, candidates []string) int {
	best, score, own := align.None, 0.0, wordsOf(line)
	for i, candidate := range candidates {
		if s := likeness(wordsOf(candidate), own); s > score {
			best, score = i, s
		}
	}
	return best
}

// Alter links new lines to the old lines that they were made from by a small
// change. Only the old lines that wanted accepts are linked. A new line must be
// more like its old line than like any other nearby, because a new row of a
// table resembles all the rows.
func (p *Pairing) Alter(wanted func(old int) bool) {
	a := alteration{Pairing: p, wanted: wanted, words: map[int][]string{}}
	for gap := range p.Gaps() {
		for j := gap.New0; j < gap.New1 && gap.Old0 < gap.Old1 && a.tried < maxAltered; j++ {
			if i := a.original(gap, j); i != align.None && !a.moved(i, j) {
				p.link(j, Link{Altered, i, i + 1})
				gap.Old0, gap.New0 = i+1, j+1
			}
		}
	}
}

type alteration struct {
	*Pairing
	wanted      func(old int) bool
	words       map[int][]string // of old lines
	tried       int
	lost, fresh map[Key]bool
}

// original returns the old line of the gap that new line j was made from.
func (a *alteration) original(gap Gap, j int) int {
	best, score := align.None, 0.0
	own := wordsOf(a.New.Lines[j])
	a.tried++
	for _, place := range []int{gap.Old0, gap.Old0 + j - gap.New0, gap.Old1 - (gap.New1 - j)} {
		for i := max(gap.Old0, place-maxShift); i < min(gap.Old1, place+maxShift); i++ {
			if !a.wanted(i) {
				continue
			}
			if s := likeness(a.oldWords(i), own); s > score {
				best, score = i, s
			}
		}
	}
	if score < minLikeness || a.rivalled(gap, best, j, score) {
		return align.None
	}
	return best
}

// rivalled reports whether another line fits old line i or new line j as well.
func (a *alteration) rivalled(gap Gap, i, j int, score float64) bool {
	own := wordsOf(a.New.Lines[j])
	for other := max(0, i-2*maxShift); other < min(len(a.Kept), i+2*maxShift); other++ {
		if other != i && likeness(a.oldWords(other), own) >= score {
			return true
		}
	}
	for other := j + 1; other < min(gap.New1, j+maxShift); other++ {
		if likeness(a.oldWords(i), wordsOf(a.New.Lines[other])) >= score {
			return true
		}
	}
	return false
}

func (a *alteration) oldWords(i int) []string {
	if _, known := a.words[i]; !known {
		a.words[i] = wordsOf(a.Old.Lines[i])
	}
	return a.words[i]
}

// moved reports whether either line is on the other side too, out of order.
func (a *alteration) moved(i, j int) bool {
	if a.lost == nil {
		a.lost, a.fresh = map[Key]bool{}, map[Key]bool{}
		for n, key := range a.Old.Keys {
			if !a.Kept[n] {
				a.lost[key] = true
			}
		}
		for n, key := range a.New.Keys {
			if a.Links[n].Relation == Fresh {
				a.fresh[key] = true
			}
		}
	}
	return a.lost[a.New.Keys[j]] || a.fresh[a.Old.Keys[i]]
}
