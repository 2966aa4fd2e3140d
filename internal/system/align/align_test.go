package align

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/git-ctx/ctx/internal/testkit/seeded"
)

func TestMatchPairsEqualItemsInOrder(t *testing.T) {
	seeded.Check(t, 300, func(t *rapid.T) {
		items := rapid.SliceOfN(rapid.IntRange(0, rapid.IntRange(1, 40).Draw(t, "kinds")), 0, 600)
		a, b := items.Draw(t, "a"), items.Draw(t, "b")
		for _, partner := range [][]int{Match(a, b), MatchLate(a, b)} {
			last := None
			for j, i := range partner {
				if i != None && (i <= last || a[i] != b[j]) {
					t.Fatalf("b[%d] is paired with a[%d]", j, i)
				}
				last = max(last, i)
			}
		}
	})
}

func TestMatchBreaksTiesByDirection(t *testing.T) {
	a, b := []byte("(ab)"), []byte("[abab]")
	if got, want := Runs(Match(a, b)), []Run{{1, 1, 2}}; !slices.Equal(got, want) {
		t.Errorf("early: got %v, want %v", got, want)
	}
	if got, want := Runs(MatchLate(a, b)), []Run{{1, 3, 2}}; !slices.Equal(got, want) {
		t.Errorf("late: got %v, want %v", got, want)
	}
}

func TestMatchKeepsABlocksEndWithItsStart(t *testing.T) {
	if got, want := Runs(Match([]byte("xa};"), []byte("ya}b};"))), []Run{{1, 1, 2}, {3, 5, 1}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMatchGoesOnPastTheLimitOfOneSearch(t *testing.T) {
	var a, b []int
	for i := range 50 * maxEdits {
		item := i * i % 7
		if a, b = append(a, item), append(b, item); i%10 == 0 {
			b = append(b, i%7)
		}
	}
	paired := len(slices.DeleteFunc(Match(a, b), func(i int) bool { return i == None }))
	if paired < len(a)*95/100 {
		t.Errorf("paired %d of %d", paired, len(a))
	}
}
