package provenance_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/testkit/seeded"
)

// claimsOf returns the claims of a commit in which a session rewrote one file.
func claimsOf(session int, path, before, after string) []provenance.Claim {
	w := newWorld(withBefore, files{path: before})
	w.as(session)
	w.write(path, after)
	return w.attribute().Claims
}

func TestResolve(t *testing.T) {
	added := claimsOf(0, "a", cart, cart+discount)
	logged := claimsOf(0, "a", "one()\ntwo()\nthree()\n", "one()\nlog()\ntwo()\nthree()\n")
	changed := strings.Replace(discount, "amount * percent / 100", "table[percent]", 1)
	for _, c := range []struct {
		name          string
		claims        []provenance.Claim
		before, after string
		want          string
	}{
		{"rebase", added, "# Shop\n" + cart, "# Shop\n" + cart + discount, "......AAA"},
		{"amend with new lines", added, cart, cart + "RATE = 3\n" + discount + "LIMIT = 5\n", "......AAA."},
		{"amend with white space", added, cart, cart + strings.ReplaceAll(discount, "    ", "\t"), ".....AAA"},
		{"amend with an equal line elsewhere", logged, "one()\ntwo()\nthree()\n", "one()\nlog()\ntwo()\nthree()\nlog()\n", ".A..."},
		{"amend with an equal line beside it", logged, "one()\ntwo()\nthree()\n", "one()\nlog()\nlog()\ntwo()\nthree()\n", "....."},
		{"rebase onto an equal line", logged, "one()\nlog()\ntwo()\nthree()\n", "one()\nlog()\ntwo()\nthree()\nlog()\n", "....."},
		{"amend that changes the order", claimsOf(0, "a", "", "alpha()\nbeta()\ngamma()\n"), "", "gamma()\nalpha()\nbeta()\n", "AAA"},
		{"squash with a person's change", added, cart, cart + changed, ".....A.A"},
		{"split", claimsOf(0, "a", "", load+store), load, load + store, ".......AAAAAAA"},
		{"another file's boilerplate", claimsOf(0, "a", "", load), "", store, "......."},
		{"another path", claimsOf(0, "b", cart, cart+discount), cart, cart + discount, "........"},
	} {
		change := changeOf("a", c.before, c.after)
		if got := picture(provenance.Resolve(change, c.claims)); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
		fresh := []provenance.Claim{provenance.Reclaim(change, c.claims)}
		if got := picture(provenance.Resolve(change, fresh)); got != c.want || fresh[0].Blob != change.Blob {
			t.Errorf("%s: reclaimed as %s, want %s", c.name, got, c.want)
		}
	}
}

func TestResolveSquash(t *testing.T) {
	changed := strings.Replace(discount, "amount * percent / 100", "table[percent]", 1)
	claims := slices.Concat(claimsOf(0, "a", "", discount), claimsOf(1, "a", discount, changed))
	for range 2 {
		var got []string
		for _, source := range provenance.Resolve(changeOf("a", "", changed), claims) {
			got = append(got, source.Session)
		}
		if want := []string{"s0", "s1", "s0"}; !slices.Equal(got, want) {
			t.Errorf("sessions are %v, want %v", got, want)
		}
		slices.Reverse(claims)
	}
}

func TestResolveDistrustsClaims(t *testing.T) {
	change := changeOf("a", cart, cart+discount)
	agent, first := provenance.Source{Origin: provenance.Agent}, provenance.FingerprintOf(change.New[0])
	claim := provenance.Claim{Path: "a", Blob: change.Blob, Deleted: []provenance.Deletion{{Lines: 99, Source: agent}}, Runs: []provenance.Run{
		{Line: -5, Prints: []provenance.Fingerprint{1}, Source: agent},
		{Line: 1, Prints: []provenance.Fingerprint{first}, Source: agent}, // not added
		{Line: 8, Prints: []provenance.Fingerprint{1, 2, 3}, Source: agent},
	}}
	if got := provenance.Reclaim(change, []provenance.Claim{claim}); len(got.Runs)+len(got.Deleted) > 0 {
		t.Errorf("got %+v", got)
	}
}

func TestReclaimKeepsDeletions(t *testing.T) {
	claim := provenance.Reclaim(changeOf("a", "# Shop\n"+cart+discount, "# Shop\n"+cart), claimsOf(0, "a", cart+discount, cart))
	if len(claim.Deleted) != 1 || claim.Deleted[0].Lines != 3 {
		t.Errorf("got %+v", claim.Deleted)
	}
}

func TestDistribute(t *testing.T) {
	claims := slices.Concat(claimsOf(0, "old", "", discount), claimsOf(0, "kept", "", load), claimsOf(0, "dropped", "", cart))
	changes := []provenance.Change{changeOf("new", "", discount+"RATE = 3\n"), changeOf("kept", "", load), changeOf("copy", "", load)}
	byPath := provenance.Distribute(changes, claims)
	for i, want := range []string{"AAA.", "AAAAAAA", "......."} {
		if got := picture(provenance.Resolve(changes[i], byPath[changes[i].Path])); got != want {
			t.Errorf("%s is %s, want %s", changes[i].Path, got, want)
		}
	}
}

func TestRespaced(t *testing.T) {
	for _, c := range []struct {
		before, after string
		want          map[int]int
	}{
		{"a = 1\nb = 2\n", "a = 1\r\n  b=2\r\n", map[int]int{0: 0, 1: 1}},
		{"call(a, b)\n", "call(a,\n     b)\n", map[int]int{0: 0, 1: 0}},
		{"x = 'a'\n", "x = \"a\"\n", map[int]int{}},
		{"one {\n  }\ntwo\n", "three {\n}\nfour\n", map[int]int{}},
	} {
		if got := provenance.Respaced(changeOf("a", c.before, c.after)); !maps.Equal(got, c.want) {
			t.Errorf("%q to %q: got %v, want %v", c.before, c.after, got, c.want)
		}
	}
}

// However other lines come and go, a claim finds its own distinct lines and no others.
func TestClaimsSurviveRewrites(t *testing.T) {
	seeded.Check(t, 500, func(t *rapid.T) {
		var base, first, newBase, rewritten strings.Builder
		want := ""
		for i, kind := range rapid.SliceOfN(rapid.IntRange(0, 5), 1, 30).Draw(t, "lines") {
			for _, version := range [][]*strings.Builder{
				{&base, &first, &newBase, &rewritten}, {&base, &first}, {&newBase, &rewritten}, {&first, &rewritten}, {&first}, {&rewritten},
			}[kind] {
				fmt.Fprintf(version, "line%d()\n", i)
			}
			want += []string{".", "", ".", "A", "", "."}[kind]
		}
		claims := claimsOf(0, "a", base.String(), first.String())
		if got := picture(provenance.Resolve(changeOf("a", newBase.String(), rewritten.String()), claims)); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}
