package align

// maxEdits is how many edits one search looks ahead.
const maxEdits = 128

// shortestScript reports the pairs of Myers' O(ND) difference algorithm. After
// maxEdits it keeps the path that got furthest, and starts again from there.
func shortestScript[T comparable](a, b []T, paired func(i, j int)) {
	var s search[T]
	for i, j := 0, 0; i < len(a) && j < len(b); {
		s.a, s.b, s.reach = a[i:], b[j:], s.reach[:0]
		edits, diagonal := s.explore()
		s.walkBack(edits, diagonal, func(x, y int) { paired(i+x, j+y) })
		x := s.at(edits, diagonal)
		i, j = i+x, j+x-diagonal
	}
}

type search[T comparable] struct {
	a, b []T
	// reach holds, for each number of edits d and each diagonal x-y from -d to d
	// in steps of two, the furthest x that a path gets to, or None.
	reach []int
}

func (s *search[T]) at(edits, diagonal int) int {
	if diagonal < -edits || diagonal > edits {
		return None
	}
	return s.reach[edits*(edits+1)/2+(diagonal+edits)/2]
}

// step returns where the best path enters a diagonal, and the diagonal that it
// comes from.
func (s *search[T]) step(edits, diagonal int) (x, from int) {
	if edits == 0 {
		return 0, 0
	}
	x = None
	if down := s.at(edits-1, diagonal+1); down != None && down-diagonal <= len(s.b) {
		x, from = down, diagonal+1
	}
	if right := s.at(edits-1, diagonal-1); right != None && right < len(s.a) && right+1 > x {
		x, from = right+1, diagonal-1
	}
	return x, from
}

// explore returns the end of the path that got furthest.
func (s *search[T]) explore() (edits, diagonal int) {
	furthest := None
	for d := 0; d <= maxEdits && furthest < len(s.a)+len(s.b); d++ {
		for k := -d; k <= d; k += 2 {
			x, _ := s.step(d, k)
			for x != None && x < len(s.a) && x-k < len(s.b) && s.a[x] == s.b[x-k] {
				x++
			}
			s.reach = append(s.reach, x)
			if x != None && 2*x-k > furthest {
				furthest, edits, diagonal = 2*x-k, d, k
			}
		}
	}
	return edits, diagonal
}

func (s *search[T]) walkBack(edits, diagonal int, paired func(x, y int)) {
	for ; edits >= 0; edits-- {
		start, from := s.step(edits, diagonal)
		for x := start; x < s.at(edits, diagonal); x++ {
			paired(x, x-diagonal)
		}
		diagonal = from
	}
}
