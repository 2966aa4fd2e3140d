package provenance

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/provenance/replay"
	"github.com/git-ctx/ctx/internal/shell/testcommand"
	"github.com/git-ctx/ctx/internal/system/lines"
)

// How far back from a write its session is searched for looks at the file.
const (
	maxStepsBack   = 500
	maxShownBytes  = 256 << 10 // that are about the file
	maxOutputBytes = 2 << 20   // of any kind
)

// shown returns what a session saw of a file before an event. That is all there is
// to know of a person's uncommitted work when a write logs no diff.
func (a *attribution) shown(e event, name string) replay.Shown {
	known := a.tree.Lines(name)
	marks := landmarks(known)
	shown, size, searched := replay.Shown{Lines: map[lines.Key]int{}}, 0, 0
	untold := false // by a look in the turn that is being searched
	for _, step := range slices.Backward(a.Sessions[e.session].Steps[max(0, e.index-maxStepsBack):e.index]) {
		call := step.Call
		if call == nil {
			shown.Untold = shown.Untold || untold && step.Kind == Prompt
			continue
		}
		if slices.ContainsFunc(call.Edits, func(edit Edit) bool { return edit.Op == OpWrite && a.name(edit.Path) == name }) {
			untold = false // it looked at its own work
		}
		named := call.Action == ActionRead && a.name(call.Target) == name || call.Action == ActionCommand && a.prints(call, name, len(known) > 0)
		text := outputOf(call)
		if text == "" {
			untold = untold || named && e.blind && (len(known) > 0 || call.Action == ActionRead)
			continue
		}
		if !named {
			if searched += len(text); searched > maxOutputBytes {
				continue
			}
			text = a.partAbout(call, text, name, marks)
		}
		for key, count := range countShown(text) {
			shown.Lines[key] = max(shown.Lines[key], count)
		}
		if size += len(text); size > maxShownBytes {
			break
		}
	}
	shown.Untold = shown.Untold || untold
	return shown
}

// outputOf returns the result of a call that may show files.
func outputOf(call *Call) string {
	if call == nil || call.Action != ActionRead && call.Action != ActionSearch && call.Action != ActionCommand {
		return ""
	}
	return testcommand.WithoutColours(cmp.Or(call.Shown, call.Output))
}

// landmarks returns a few lines by which a file is known in any output.
func landmarks(text []string) (marks []string) {
	const most, minSize = 8, 12
	for i := 0; i < len(text) && len(marks) < most; i++ {
		if line := strings.TrimSpace(text[i]); len(line) >= minSize && !lines.Stock(line) && !lines.Import(line) {
			marks = append(marks, line)
		}
	}
	return marks
}

// partAbout returns what may be of a file in the output of a call that does not name it.
func (a *attribution) partAbout(call *Call, output, name string, marks []string) string {
	if call.Action == ActionRead {
		return ""
	}
	if part := cmp.Or(diffOf(output, name), a.matchesIn(output, call.Dir, name)); part != "" {
		return part
	}
	found := 0
	for _, mark := range marks {
		if strings.Contains(output, mark) {
			found++
		}
	}
	if 2*found <= len(marks) {
		return ""
	}
	return output
}

// prints reports whether a command names a file and does not write it. A pattern
// names only a file that is known to exist.
func (a *attribution) prints(call *Call, name string, exists bool) bool {
	if !strings.Contains(call.Target, path.Base(name)) && (!exists || !strings.Contains(call.Target, "*")) {
		return false
	}
	return slices.ContainsFunc(CommandOf(call).Mentioned(), func(operand string) bool {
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

// countShown counts each line as it is, and without what a program put before it.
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

// unmarked returns a line of output without a diff's mark, or without its number and
// whatever comes before that, such as a path or the commit and author that blame gives.
func unmarked(line string) (string, bool) {
	const digits, maxPrefix = "0123456789", 200
	if rest, ok := strings.CutPrefix(line, "+"); ok {
		return rest, true
	}
	number := strings.TrimLeft(line, " ")
	if rest := strings.TrimLeft(number, digits); rest != number {
		for _, separator := range []string{"\t", "→", ":", "|", ".", "-", " │"} {
			if text, ok := strings.CutPrefix(rest, separator); ok {
				return text, true
			}
		}
	}
	for i := 1; i < min(len(line), maxPrefix); i++ {
		if c := line[i]; (c == ')' || c == ':' || c == '-') && '0' <= line[i-1] && line[i-1] <= '9' {
			before := strings.TrimRight(line[:i], digits)
			if c == ')' && strings.HasSuffix(before, " ") && strings.Contains(before, " (") || c != ')' && strings.HasSuffix(before, string(c)) && !strings.Contains(before, " ") {
				return line[i+1:], true
			}
		}
	}
	return strings.CutPrefix(line, "> ")
}
