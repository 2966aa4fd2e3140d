package provenance

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/provenance/internal/lines"
	"github.com/git-ctx/ctx/provenance/internal/shell"
)

// How far back from a write its session is searched for looks at the file.
const (
	maxStepsBack  = 500
	maxShownBytes = 256 << 10
)

// shown counts the lines that a session saw in a file before an event. That is
// all there is to know of a person's uncommitted work when a write logs no diff.
func (a *attribution) shown(e event, name string) map[lines.Key]int {
	exists := len(a.tree.Lines(name)) > 0
	counts, size := map[lines.Key]int{}, 0
	for _, step := range slices.Backward(a.Sessions[e.session].Steps[max(0, e.index-maxStepsBack):e.index]) {
		text := a.look(step.Call, name, exists)
		if text == "" {
			continue
		}
		for key, count := range countShown(text) {
			counts[key] = max(counts[key], count)
		}
		if size += len(text); size > maxShownBytes {
			break
		}
	}
	return counts
}

// look returns what a call showed, if that may be part of a file.
func (a *attribution) look(call *Call, name string, exists bool) string {
	if call == nil {
		return ""
	}
	switch text := cmp.Or(call.Shown, call.Output); {
	case call.Action == ActionRead && a.name(call.Target) == name, call.Action == ActionCommand && a.prints(call, name, exists):
		return text
	case call.Action == ActionCommand && strings.Contains(call.Target, "diff"):
		return diffOf(text, name)
	case call.Action == ActionSearch || strings.Contains(call.Target, "grep ") || strings.Contains(call.Target, "rg "):
		return a.matchesIn(call.Output, call.Dir, name)
	}
	return ""
}

// prints reports whether a command names a file and does not write it. A pattern
// names only a file that is known to exist.
func (a *attribution) prints(call *Call, name string, exists bool) bool {
	if !strings.Contains(call.Target, path.Base(name)) && (!exists || !strings.Contains(call.Target, "*")) {
		return false
	}
	return slices.ContainsFunc(shell.Mentioned(call.Target, call.Dir), func(operand string) bool {
		fits, _ := path.Match(a.name(operand), name)
		return fits && exists || a.name(operand) == name
	})
}

// diffOf returns a file's part of a diff.
func diffOf(output, name string) string {
	_, diff, _ := strings.Cut(output, "+++ b/"+name+"\n")
	diff, _, _ = strings.Cut(diff, "\ndiff --git ")
	return diff
}

// matchesIn returns a file's lines among those that a search in a folder found.
func (a *attribution) matchesIn(output, dir, name string) string {
	if !strings.Contains(output, path.Base(name)+":") {
		return ""
	}
	var matches strings.Builder
	for line := range strings.Lines(output) {
		if file, match, _ := strings.Cut(line, ":"); a.name(file) == name || a.name(path.Join(dir, file)) == name {
			matches.WriteString(match)
		}
	}
	return matches.String()
}

// countShown counts each line as it is, and without its number or a diff's mark.
func countShown(text string) map[lines.Key]int {
	counts := map[lines.Key]int{}
	for line := range strings.Lines(text) {
		counts[lines.KeyOf(line)]++
		if rest, ok := unmarked(line); ok {
			counts[lines.KeyOf(rest)]++
		}
	}
	return counts
}

func unmarked(line string) (string, bool) {
	number := strings.TrimLeft(line, " ")
	if rest := strings.TrimLeft(number, "0123456789"); rest != number {
		for _, separator := range []string{"\t", "→", ":", "|", ".", "-"} {
			if text, ok := strings.CutPrefix(rest, separator); ok {
				return text, true
			}
		}
	}
	return strings.CutPrefix(line, "+")
}
