package slim

import (
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/shell/testcommand"
	"github.com/git-ctx/ctx/internal/system/lines"
)

const maxErrorLine = maxError / 3

// output returns what a note keeps of a call's output: what failed, or a runner's verdict
// where the status does not give it. Cutting could leave half a secret, so it is cleaned first.
func (s *slimmer) output(call *provenance.Call) string {
	isCommand := call.Action == provenance.ActionCommand
	switch {
	case call.Outcome == provenance.Failed && !s.mayPrintGuarded(call):
		return tellingPart(s.text(call.Output), isCommand)
	case call.Outcome == provenance.Succeeded && isCommand && len(testcommand.Evidence(call.Target, call.Output)) > 0 && !s.mayPrintGuarded(call):
		return strings.Join(fitting(testcommand.Evidence(call.Target, s.text(call.Output)), maxError), "\n")
	}
	return ""
}

// tellingPart cuts an error down to its first and last lines, and between them the
// failing tests and compiler's errors, or else the lines that name a fault.
func tellingPart(output string, ofCommand bool) string {
	if output = strings.TrimSpace(output); len(output) <= maxError {
		return output
	}
	all := slices.DeleteFunc(lines.Split(output), lines.Blank)
	if len(all) == 1 {
		return clip(all[0], maxError)
	}
	first, last, middle := clip(all[0], maxErrorLine), clip(all[len(all)-1], maxErrorLine), all[1:len(all)-1]
	if faults := testcommand.Faults(output); ofCommand && len(faults) > 0 {
		first, last = clip(first, maxErrorLine/2), clip(last, maxErrorLine/2)
		if len(faults) == 1 { // a verdict alone does not say why
			faults = append(faults, slices.DeleteFunc(middle, func(line string) bool { return !namesFault(line) })...)
		}
		middle = slices.DeleteFunc(faults, func(line string) bool { return line == first || line == last })
	} else if slices.ContainsFunc(middle, namesFault) {
		middle = slices.DeleteFunc(middle, func(line string) bool { return !namesFault(line) })
	}
	middle = fitting(middle, maxError-len(first)-len(last)-len("\n"+ellipsis+"\n"))
	return strings.Join(slices.Concat([]string{first}, middle, []string{ellipsis, last}), "\n")
}

// fitting returns as many lines as fit in room, each once.
func fitting(all []string, room int) (kept []string) {
	for _, line := range all {
		if line = clip(line, maxErrorLine); len(line) < room && !slices.Contains(kept, line) {
			kept, room = append(kept, line), room-len(line)-1
		}
	}
	return kept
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
