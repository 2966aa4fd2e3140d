package slim

import (
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/shell/testcommand"
	"github.com/git-ctx/ctx/internal/system/lines"
)

// output returns what a note keeps of a call's output.
func (s *slimmer) output(call *provenance.Call) string {
	if call.Outcome == provenance.Failed && !s.mayPrintGuarded(call) {
		return tellingPart(s.text(call.Output))
	} else if call.Outcome == provenance.Succeeded && call.Action == provenance.ActionCommand {
		return s.testVerdict(call)
	}
	return ""
}

// testVerdict keeps a test runner's own result, where a pipe hides its status.
func (s *slimmer) testVerdict(call *provenance.Call) string {
	if testcommand.Verdict(call.Target, call.Output) == "" || s.mayPrintGuarded(call) {
		return ""
	}
	// Cutting the output first could leave half a secret, so it is read again when clean.
	return clip(testcommand.Verdict(call.Target, s.text(call.Output)), maxExcerpt)
}

// tellingPart cuts an error down to its first and last lines, and between them
// those that name a fault.
func tellingPart(output string) string {
	const maxLine = maxError / 3
	if output = strings.TrimSpace(output); len(output) <= maxError {
		return output
	}
	all := slices.DeleteFunc(lines.Split(output), lines.Blank)
	if len(all) == 1 {
		return clip(all[0], maxError)
	}
	first, last := clip(all[0], maxLine), clip(all[len(all)-1], maxLine)
	middle, room := all[1:len(all)-1], maxError-len(first)-len(last)-len("\n"+ellipsis+"\n")
	if slices.ContainsFunc(middle, namesFault) {
		middle = slices.DeleteFunc(middle, func(line string) bool { return !namesFault(line) })
	}
	kept := []string{first}
	for _, line := range middle {
		if line = clip(line, maxLine); len(line) < room && line != kept[len(kept)-1] {
			kept, room = append(kept, line), room-len(line)-1
		}
	}
	return strings.Join(append(kept, ellipsis, last), "\n")
}

func namesFault(line string) bool {
	// A place in a file, as in "cart.go:12: ...", is how most compilers begin.
	if file, rest, _ := strings.Cut(strings.TrimSpace(line), ":"); strings.Contains(file, ".") && strings.IndexAny(rest, "123456789") == 0 {
		return true
	}
	line = strings.ToLower(line)
	return slices.ContainsFunc(
		[]string{"error", "fail", "fatal", "panic", "exception", "assert", "expected", "denied", "not found", "no such", "cannot", "undefined", "timed out"},
		func(sign string) bool { return strings.Contains(line, sign) })
}
