// Package testcommand recognises the shell commands that run tests, and says how
// those tests ended: from the command's status where that is theirs, and else from
// the runner's own words. It parses commands, and never runs them.
package testcommand

import (
	"slices"
	"strings"
)

// A Result is how tests, or the command that ran them, ended.
type Result string

// The results.
const (
	Passed  Result = "passed"
	Failed  Result = "failed"
	Unknown Result = "unknown"
)

// RunsTests reports whether a shell command runs tests.
func RunsTests(command string) bool { return len(roleOf(command).runs) > 0 }

// ResultOf returns how a command's tests ended, given how the command did. The output
// of one that succeeded may be whole, or only its [Verdict].
func ResultOf(command string, status Result, output string) Result {
	r := roleOf(command)
	if status == Unknown || status == Passed && r.successIsTheirs || status == Failed && r.failureIsTheirs {
		return status
	}
	// Only parts of a failed command's output are kept, and a pass rests on all of it.
	if result, _ := r.read(command, output); result != Passed || status == Passed {
		return result
	}
	return Unknown
}

// Verdict returns the few words of a successful command's output that prove how its
// tests ended. It is empty if none do, or if the status is proof enough.
func Verdict(command, output string) string {
	if output == "" {
		return ""
	}
	r := roleOf(command)
	if r.successIsTheirs {
		return ""
	}
	_, proof := r.read(command, output)
	return strings.TrimSpace(proof)
}

func (r role) read(command, output string) (result Result, proof string) {
	if len(r.runs) == 0 || r.repeats() {
		return Unknown, ""
	}
	lines := reportLines(output)
	if proof = failureIn(lines); proof != "" {
		return Failed, proof
	}
	if len(r.runs) > 1 { // a summary speaks for only one of them
		return Unknown, ""
	}
	only := r.runs[0]
	if timesCalled(command, only.program) == 1 {
		proof = summaryIn(lines, only.program)
	}
	if proof == "" && only.endsWithAnyFailure() {
		proof = passAtEnd(lines)
	}
	if proof == "" {
		return Unknown, ""
	}
	return Passed, proof
}

// repeats reports whether the last tests also ran earlier, as before and after a
// change. A failure may then be the earlier run's.
func (r role) repeats() bool {
	earlier, last := r.runs[:len(r.runs)-1], r.runs[len(r.runs)-1]
	return slices.ContainsFunc(earlier, func(other run) bool { return slices.Equal(other.words, last.words) })
}

// endsWithAnyFailure reports whether the last lines shown would tell of a failure
// anywhere in the run. A script, or npm across workspaces, may go on after one in silence.
func (r run) endsWithAnyFailure() bool {
	spansWorkspaces := slices.ContainsFunc(r.words, func(word string) bool {
		return strings.HasPrefix(word, "--workspace") || word == "-ws" || word == "-w"
	})
	isScript := !slices.Contains(testPrograms, r.program) && !slices.Contains(buildTools, r.program) && r.program != "node"
	return !r.endLost && !isScript && (r.program != "npm" || !spansWorkspaces)
}
