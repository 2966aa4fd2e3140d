// Package predecessor finds, in a commit's diff, the removed line that an added line
// is a later version of: changed in place, laid out anew, or moved.
package predecessor

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lines"
)

const minSimilarity = 0.6

// InHunk returns the index of the removed line that an added line replaces,
// or -1 if the line was written afresh. Only lines of the same hunk count.
func InHunk(change provenance.Change, added int) (old int, layout bool) {
	rank, found := slices.BinarySearch(change.Added, added)
	if !found {
		return -1, false
	}
	// The lines of a hunk have the same number of kept lines before them.
	inHunk := func(indexes []int) (hunk []int) {
		for i, index := range indexes {
			if index-i == added-rank {
				hunk = append(hunk, index)
			}
		}
		return hunk
	}
	removed, fresh := inHunk(change.Removed), inHunk(change.Added)
	if old := reflowed(change, removed, fresh, added); old >= 0 {
		return old, true
	}
	old, best := -1, 0.0
	for _, index := range removed {
		if score := similarity(change.Old[index], change.New[added]); score >= minSimilarity && score > best {
			old, best = index, score
		}
	}
	if old < 0 {
		return -1, false
	}
	// A line that was added beside the changed one is not a version of it.
	if slices.ContainsFunc(fresh, func(index int) bool { return similarity(change.Old[old], change.New[index]) > best }) {
		return -1, false
	}
	return old, alike(change.Old[old], change.New[added])
}

// reflowed returns the removed line in which an added line's text starts, if the
// hunk only lays the same text out anew. Otherwise it returns -1.
func reflowed(change provenance.Change, removed, fresh []int, added int) int {
	var before, after strings.Builder
	start := 0
	for _, index := range fresh {
		if index == added {
			start = after.Len()
		}
		after.WriteString(substance(change.New[index]))
	}
	old := -1
	for _, index := range removed {
		if before.WriteString(substance(change.Old[index])); old < 0 && before.Len() > start {
			old = index
		}
	}
	if before.String() != after.String() || substance(change.New[added]) == "" {
		return -1
	}
	if meansOtherwise(change.Old[removed[0]:][:len(removed)], change.New[fresh[0]:][:len(fresh)]) {
		return -1
	}
	return old
}

// MovedFrom returns the file and the index from which a commit moved an added line,
// or -1. A copy is no move: a person may have typed the same text. Nor is a tie.
func MovedFrom(changes []git.Change, path string, added int) (oldPath string, old int) {
	const minMoved = 40 // bytes of substance
	to := slices.IndexFunc(changes, func(c git.Change) bool { return c.Path == path })
	if to < 0 || !has(changes[to].Added, added) {
		return "", -1
	}
	text := substance(changes[to].New[added])
	old, best := -1, minMoved-1
	for _, from := range changes {
		for _, removed := range from.Removed {
			if substance(from.Old[removed]) != text || !alike(from.Old[removed], changes[to].New[added]) {
				continue
			}
			if size := len(text) + movedBeside(from, changes[to], removed, added); size > best {
				oldPath, old, best = from.OldPath, removed, size
			} else if size == best {
				old = -1
			}
		}
	}
	return oldPath, old
}

// movedBeside measures the text above and below a line that went along with it.
func movedBeside(from, to git.Change, removed, added int) (size int) {
	const reach = 10 // lines
	for _, direction := range []int{-1, 1} {
		for i := 1; i <= reach; i++ {
			was, is := removed+i*direction, added+i*direction
			if !has(from.Removed, was) || !has(to.Added, is) || substance(from.Old[was]) != substance(to.New[is]) {
				break
			}
			size += len(substance(to.New[is]))
		}
	}
	return size
}

func has(sorted []int, index int) bool {
	_, found := slices.BinarySearch(sorted, index)
	return found
}

// alike reports whether two lines differ at most in their layout.
func alike(a, b string) bool {
	return substance(a) == substance(b) && !meansOtherwise([]string{a}, []string{b})
}

// meansOtherwise reports whether two texts of the same substance differ where no
// formatter makes them: in their grouping, or in the spaces of a string.
func meansOtherwise(before, after []string) bool {
	old, fresh := literals(before), literals(after)
	return lines.RegroupedLines(before, after) || len(old) == len(fresh) && !slices.Equal(old, fresh)
}

var (
	literal = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`""".*|\w'\w+|"([^"]*)"|'([^']*)'`) })
	spaces  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\s+`) })
)

// literals returns the plain strings of some lines. Formatters do lay out the code in
// a string, a docstring, and a run of spaces between the names of classes.
func literals(text []string) (found []string) {
	for _, line := range text {
		for _, match := range literal().FindAllStringSubmatch(line, -1) {
			if content := match[1] + match[2]; content != "" && !strings.ContainsAny(content, "{(;\\") {
				found = append(found, spaces().ReplaceAllString(content, " "))
			}
		}
	}
	return found
}

// substance is a line without the characters that formatters add, drop or swap.
func substance(line string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune(`,;'"`, r) {
			return -1
		}
		return r
	}, line)
}

// similarity is the share of two lines' character pairs that they have in common.
func similarity(a, b string) float64 {
	x, y := []rune(substance(a)), []rune(substance(b))
	if len(x) < 2 || len(y) < 2 {
		return 0
	}
	pairs, shared := map[[2]rune]int{}, 0
	for i := range len(x) - 1 {
		pairs[[2]rune(x[i:])]++
	}
	for i := range len(y) - 1 {
		if pair := [2]rune(y[i:]); pairs[pair] > 0 {
			pairs[pair]--
			shared++
		}
	}
	return float64(2*shared) / float64(len(x)+len(y)-2)
}
