// Package align finds what two sequences have in common, in near-linear time.
//
// Items that occur once on each side anchor the result, as in a patience diff.
// Stretches without such items get a shortest edit script, found in bounded
// pieces, so that repetitive input costs precision and never time.
package align

import (
	"slices"
	"sort"
)

// None marks an item that has no partner.
const None = -1

// maxDepth bounds how often a stretch is searched for anchors again.
const maxDepth = 6

// Match returns, for each item of b, the index of its partner in a, or [None].
// Partners are equal and keep their order. Of equally good answers it prefers
// the one that pairs items early.
func Match[T comparable](a, b []T) []int {
	m := matcher[T]{a: a, b: b, partner: make([]int, len(b))}
	for j := range m.partner {
		m.partner[j] = None
	}
	m.match(box{0, len(a), 0, len(b)}, 0)
	m.lengthen()
	return m.partner
}

// MatchLate is like [Match], but prefers to pair items late. Where the two
// disagree, the pairing is a guess.
func MatchLate[T comparable](a, b []T) []int {
	a, b = slices.Clone(a), slices.Clone(b)
	slices.Reverse(a)
	slices.Reverse(b)
	partner := Match(a, b)
	slices.Reverse(partner)
	for j, i := range partner {
		if i != None {
			partner[j] = len(a) - 1 - i
		}
	}
	return partner
}

// A Run pairs N neighbouring items, from A in one sequence and B in the other.
type Run struct{ A, B, N int }

// Runs groups the result of [Match] into its longest runs.
func Runs(partner []int) []Run {
	var runs []Run
	for j, i := range partner {
		switch {
		case i == None:
		case j > 0 && i > 0 && partner[j-1] == i-1:
			runs[len(runs)-1].N++
		default:
			runs = append(runs, Run{i, j, 1})
		}
	}
	return runs
}

type matcher[T comparable] struct {
	a, b    []T
	partner []int
}

// A box is the stretches a[a0:a1] and b[b0:b1].
type box struct{ a0, a1, b0, b1 int }

type pair struct{ a, b int }

// A tally counts an item on each side, and remembers a place of it in a.
type tally struct{ inA, inB, at int32 }

func (m *matcher[T]) match(r box, depth int) {
	r = m.trim(r)
	if r.a0 == r.a1 || r.b0 == r.b1 {
		return
	}
	counts := m.count(r)
	anchors := m.anchors(r, counts)
	if len(anchors) == 0 || depth == maxDepth {
		m.matchShared(r, counts)
		return
	}
	for _, anchor := range anchors {
		m.match(box{r.a0, anchor.a, r.b0, anchor.b}, depth+1)
		m.partner[anchor.b] = anchor.a
		r.a0, r.b0 = anchor.a+1, anchor.b+1
	}
	m.match(r, depth+1)
}

// lengthen lets each run go on for as long as items are equal, at the cost of
// the run after it. The end of a block thus stays with its start.
func (m *matcher[T]) lengthen() {
	next := 0 // the first paired item of b from j on
	for j := 1; j < len(m.b); j++ {
		i := m.partner[j-1] + 1
		if i == 0 || i == len(m.a) || m.a[i] != m.b[j] {
			continue
		}
		for next = max(next, j); next < len(m.b) && m.partner[next] == None; {
			next++
		}
		if next < len(m.b) && m.partner[next] == i {
			m.partner[next] = None
		}
		m.partner[j] = i
	}
}

// trim pairs the equal items at both ends, and returns what lies between.
func (m *matcher[T]) trim(r box) box {
	for r.a0 < r.a1 && r.b0 < r.b1 && m.a[r.a0] == m.b[r.b0] {
		m.partner[r.b0] = r.a0
		r.a0, r.b0 = r.a0+1, r.b0+1
	}
	for r.a0 < r.a1 && r.b0 < r.b1 && m.a[r.a1-1] == m.b[r.b1-1] {
		r.a1, r.b1 = r.a1-1, r.b1-1
		m.partner[r.b1] = r.a1
	}
	return r
}

func (m *matcher[T]) count(r box) map[T]tally {
	counts := make(map[T]tally, min(r.a1-r.a0, 4096))
	for i := r.a0; i < r.a1; i++ {
		counts[m.a[i]] = tally{inA: counts[m.a[i]].inA + 1, at: int32(i)}
	}
	for _, item := range m.b[r.b0:r.b1] {
		if t, shared := counts[item]; shared {
			t.inB++
			counts[item] = t
		}
	}
	return counts
}

// anchors returns the longest ordered chain of items that occur once a side.
func (m *matcher[T]) anchors(r box, counts map[T]tally) []pair {
	var unique []pair
	var previous, tails []int
	for j := r.b0; j < r.b1; j++ {
		t := counts[m.b[j]]
		if t.inA != 1 || t.inB != 1 {
			continue
		}
		length := sort.Search(len(tails), func(n int) bool { return unique[tails[n]].a > int(t.at) })
		previous = append(previous, None)
		if length > 0 {
			previous[len(unique)] = tails[length-1]
		}
		if length == len(tails) {
			tails = append(tails, 0)
		}
		tails[length] = len(unique)
		unique = append(unique, pair{int(t.at), j})
	}
	if len(tails) == 0 {
		return nil
	}
	chain := make([]pair, len(tails))
	for n, at := len(chain)-1, tails[len(tails)-1]; n >= 0; n, at = n-1, previous[at] {
		chain[n] = unique[at]
	}
	return chain
}

// matchShared runs the edit script search on the items that both sides have.
func (m *matcher[T]) matchShared(r box, counts map[T]tally) {
	shared := func(items []T, from, to int) (kept []T, places []int) {
		kept, places = make([]T, 0, to-from), make([]int, 0, to-from)
		for i := from; i < to; i++ {
			if counts[items[i]].inB > 0 {
				kept, places = append(kept, items[i]), append(places, i)
			}
		}
		return kept, places
	}
	a, inA := shared(m.a, r.a0, r.a1)
	b, inB := shared(m.b, r.b0, r.b1)
	shortestScript(a, b, func(i, j int) { m.partner[inB[j]] = inA[i] })
}
