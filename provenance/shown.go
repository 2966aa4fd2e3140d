package provenance

import (
	"path"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/provenance/internal/lines"
)

// How far back from a write its session is searched for looks at the file.
const (
	maxStepsBack = 200
	maxLooks     = 4
)

// shown counts the lines that a session saw in a file before an event. That is
// all there is to know of a person's uncommitted work when a write logs no diff.
func (a *attribution) shown(e event, name string) map[lines.Key]int {
	counts, looks := map[lines.Key]int{}, 0
	for _, step := range slices.Backward(a.Sessions[e.session].Steps[max(0, e.index-maxStepsBack):e.index]) {
		text := a.look(step.Call, name)
		if text == "" {
			continue
		}
		for key, count := range countShown(text) {
			counts[key] = max(counts[key], count)
		}
		if looks++; looks == maxLooks {
			break
		}
	}
	return counts
}

// look returns what a call printed, if that may be part of a file.
func (a *attribution) look(call *Call, name string) string {
	switch {
	case call == nil:
	case call.Action == ActionRead && a.name(call.Target) == name:
		return call.Shown
	case call.Action != ActionCommand:
	case strings.Contains(call.Output, "+++ b/"+name+"\n"):
		return call.Output
	case strings.Contains(call.Target, path.Base(name)) && len(summarize(call).Effects) == 0:
		return call.Output
	}
	return ""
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
		for _, separator := range []string{"\t", "→", ":", "|", "."} {
			if text, ok := strings.CutPrefix(rest, separator); ok {
				return text, true
			}
		}
	}
	return strings.CutPrefix(line, "+")
}
