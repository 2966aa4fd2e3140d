package lines

import (
	"iter"

	"github.com/git-ctx/ctx/internal/system/align"
)

// A Relation says how a new line came from old ones.
type Relation uint8

// The relations.
const (
	Fresh    Relation = iota // it did not
	Same                     // white space aside
	Reflowed                 // laid out anew
	Altered                  // changed a little
)

// A Link ties a new line to the old lines From up to To.
type Link struct {
	Relation Relation
	From, To int
}

// A Pairing ties the lines of a new text to those of an old one, in order.
// [Pair] links equal lines, and each method links more of what is left.
type Pairing struct {
	Old, New Text
	Links    []Link // one for each new line
	Kept     []bool // one for each old line: whether a link names it
}

func newPairing(before, after Text) *Pairing {
	return &Pairing{before, after, make([]Link, len(after.Lines)), make([]bool, len(before.Lines))}
}

// PairAll links all the lines that two texts share.
func PairAll(before, after Text) *Pairing {
	p := newPairing(before, after)
	for j, i := range align.Match(before.Keys, after.Keys) {
		if i != align.None {
			p.link(j, Link{Same, i, i + 1})
		}
	}
	return p
}

// Pair is like [PairAll], but leaves out equal lines that may be chance: braces
// and boilerplate in the midst of text that was replaced.
func Pair(before, after Text) *Pairing {
	p := newPairing(before, after)
	runs := align.Runs(align.Match(before.Keys, after.Keys))
	var counts [2]map[Key]int
	repeated := func(key Key) bool {
		if counts[0] == nil {
			counts = [2]map[Key]int{Count(before.Keys), Count(after.Keys)}
		}
		return counts[0][key] > 1 || counts[1][key] > 1
	}
	for n, run := range runs {
		previous, next := align.Run{}, align.Run{A: len(before.Lines), B: len(after.Lines)}
		if n > 0 {
			previous = runs[n-1]
		}
		if n+1 < len(runs) {
			next = runs[n+1]
		}
		if adrift(previous, run, next) && !p.telling(run, repeated) || run.N == 1 && Blank(after.Lines[run.B]) && crossed(previous, run, next) {
			continue
		}
		for k := range run.N {
			p.link(run.B+k, Link{Same, run.A + k, run.A + k + 1})
		}
	}
	return p
}

// adrift reports whether lines were replaced on both sides of a run.
func adrift(previous, run, next align.Run) bool {
	apart := func(x, y align.Run) bool { return x.A+x.N < y.A && x.B+x.N < y.B }
	return apart(previous, run) && apart(run, next)
}

// crossed reports whether old lines went on one side of a run, and new lines came
// on the other. Linking the run would keep them from being compared.
func crossed(previous, run, next align.Run) bool {
	return previous.A+previous.N < run.A && run.B+run.N < next.B || previous.B+previous.N < run.B && run.A+run.N < next.A
}

// telling reports whether a run is too particular to be chance.
func (p *Pairing) telling(run align.Run, repeated func(Key) bool) bool {
	const enough = 3
	found := 0
	for j := run.B; j < run.B+run.N; j++ {
		if Stock(p.New.Lines[j]) {
			continue
		}
		if found++; found == enough || !repeated(p.New.Keys[j]) {
			return true
		}
	}
	return false
}

func (p *Pairing) link(j int, link Link) {
	p.Links[j] = link
	for i := link.From; i < link.To; i++ {
		p.Kept[i] = true
	}
}

// A Gap is the old lines from Old0 up to Old1, and the new lines from New0 up
// to New1, that lie between two links.
type Gap struct{ Old0, Old1, New0, New1 int }

// Gaps yields the gaps that have lines on both sides. The caller may link
// lines inside the gap that it was given.
func (p *Pairing) Gaps() iter.Seq[Gap] {
	return func(yield func(Gap) bool) {
		var gap Gap
		for j := 0; j <= len(p.Links); j++ {
			next := Link{Same, len(p.Kept), len(p.Kept)}
			if j < len(p.Links) {
				next = p.Links[j]
			}
			if next.Relation == Fresh {
				continue
			}
			gap.Old1, gap.New1 = next.From, j
			if gap.Old0 < gap.Old1 && gap.New0 < gap.New1 && !yield(gap) {
				return
			}
			gap.Old0, gap.New0 = next.To, j+1
		}
	}
}

// Extend links the equal lines at the edges of each gap: a linked neighbour
// shows that they are no chance.
func (p *Pairing) Extend() {
	for g := range p.Gaps() {
		for g.Old0 < g.Old1 && g.New0 < g.New1 && p.Old.Keys[g.Old0] == p.New.Keys[g.New0] {
			p.link(g.New0, Link{Same, g.Old0, g.Old0 + 1})
			g.Old0, g.New0 = g.Old0+1, g.New0+1
		}
		for g.Old0 < g.Old1 && g.New0 < g.New1 && p.Old.Keys[g.Old1-1] == p.New.Keys[g.New1-1] {
			g.Old1, g.New1 = g.Old1-1, g.New1-1
			p.link(g.New1, Link{Same, g.Old1, g.Old1 + 1})
		}
	}
}
