package review

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-ctx/ctx/internal/git"
)

func TestPairRebased(t *testing.T) {
	// A commit is "ID AUTHOR MESSAGE PATCH", and lists are newest first. The patch "-" is none.
	for name, test := range map[string]struct {
		originals, landed []string
		want              []pair
	}{
		"a rebase":                  {[]string{"b me B 2", "a me A 1"}, []string{"y me B 2", "x me A 1"}, []pair{{"b", "y"}, {"a", "x"}}},
		"a rebase with new context": {[]string{"b me B 2", "a me A 1"}, []string{"y me B 8", "x me A 9"}, []pair{{"b", "y"}, {"a", "x"}}},
		"equal messages":            {[]string{"b me wip 2", "a me wip 1"}, []string{"y me wip 1", "x me wip 2"}, []pair{{"a", "y"}, {"b", "x"}}},
		"an empty commit":           {[]string{"b me B -", "a me A 1"}, []string{"x me A 9", "w me B 3"}, []pair{{"a", "x"}}},
		"a commit that the base had already, from a stranger": {
			[]string{"b me B 2", "a me A 1"}, []string{"y me B 2", "x stranger A 1"}, []pair{{"b", "y"}},
		},
		"a squash":                             {[]string{"b me B 2", "a me A 1"}, []string{"y me Title 3", "x me Unrelated 4"}, nil},
		"a squash with the last one's message": {[]string{"b me B 2", "a me A 1"}, []string{"y me B 3", "x me Unrelated 4"}, nil},
		"a squash with the first one's change": {[]string{"b me B 2", "a me A 1"}, []string{"y me Title 1", "x me Unrelated 4"}, nil},
		"a squash after a copy of the first":   {[]string{"b me B 2", "a me A 1"}, []string{"y me Title 3", "x me A 1"}, nil},
	} {
		patchIDs := map[string]string{}
		parse := func(specs []string) (commits []git.Commit) {
			for _, spec := range specs {
				f := strings.Fields(spec)
				author := git.Signature{Email: f[1], When: time.Unix(1e9, 0)}
				commits, patchIDs[f[0]] = append(commits, git.Commit{ID: f[0], Parents: []string{"p"}, Author: author, Message: f[2]}), strings.Trim(f[3], "-")
			}
			return commits
		}
		if got := pairRebased(parse(test.originals), parse(test.landed), patchIDs); !slices.Equal(got, test.want) {
			t.Errorf("%s: %v, want %v", name, got, test.want)
		}
	}
}
