// Package testcommand recognises the shell commands that run tests, compilers and
// linters, and says how those ended: from the command's status where that is theirs,
// and else from their own words. It parses commands, and never runs them.
package testcommand

import (
	"slices"
	"strings"
)

// A Result is how a run, or the command that held it, ended.
type Result string

// The results.
const (
	Passed  Result = "passed"
	Failed  Result = "failed"
	Unknown Result = "unknown"
)

// A Kind is what a run finds out.
type Kind string

// The kinds.
const (
	Tests Kind = "tests"
	Build Kind = "build" // a compiler or a type checker
	Lint  Kind = "lint"
)

// A Run is one call of a program that tests or checks code.
type Run struct {
	Kind   Kind
	Result Result
	Scope

	program         string
	words           []string
	successIsTheirs bool // not after "| tail" or "|| true"
	failureIsTheirs bool // nor beside "&& git commit"
	endLost         bool // the end of its output may not be shown, as after "| head" or "> log"
	aside           bool // it says nothing of the work: that was stashed, or the run was left going
}

// Checks reports whether a command runs tests, a compiler or a linter.
func Checks(command string) bool { return len(runsIn(command, "")) > 0 }

// RunsTests reports whether a command runs tests.
func RunsTests(command string) bool { return len(ofKind(runsIn(command, ""), true)) > 0 }

// Runs returns the runs of a command that started in dir, given how the command
// ended. The output may be whole, or only its [Evidence].
func Runs(command, dir string, status Result, output string) []*Run {
	runs := runsIn(command, dir)
	judge(runs, command, status, output)
	return runs
}

// ResultOf sums up some runs. A compiler or linter passes in silence, so only its failure counts.
func ResultOf(runs []*Run) Result {
	result := Passed
	for _, run := range runs {
		if run.Result == Failed {
			return Failed
		} else if run.Result == Unknown && run.Kind == Tests {
			result = Unknown
		}
	}
	return result
}

// Evidence returns the little of a successful command's output from which [Runs] gets
// the same results. After a failure that is its [Faults], and the verdict.
func Evidence(command, output string) []string {
	if output == "" {
		return nil
	}
	runs := runsIn(command, "")
	proofs := judge(runs, command, Passed, output)
	if ResultOf(runs) != Failed {
		return proofs
	}
	faults := Faults(output)
	return append(slices.DeleteFunc(proofs, func(proof string) bool { return starts(faults[:min(len(faults), 3)], proof) }), faults...)
}

// judge gives each run its result, and returns the words of the output that decided any.
func judge(runs []*Run, command string, status Result, output string) (proofs []string) {
	var open []*Run
	for _, run := range runs {
		switch run.Result = Unknown; {
		case status == Unknown || run.aside:
		case status == Passed && run.successIsTheirs, status == Failed && run.failureIsTheirs:
			run.Result = status
		default:
			open = append(open, run)
		}
	}
	if len(runs) == 0 || output == "" || repeats(runs) {
		return nil
	}
	decide := func(runs []*Run, result Result, proof string) bool {
		if proof == "" || len(runs) == 0 {
			return false
		}
		for _, run := range runs {
			run.Result = result
		}
		proofs = append(proofs, proof)
		return true
	}
	lines, all := reportLines(output), ofKind(runs, true)
	tests, checks := ofKind(open, true), ofKind(open, false)
	if status == Passed && len(all) == 1 && decide(all, Unknown, noTestsIn(output, lines)) {
		return proofs
	}
	if len(tests) > 0 && decide(tests, Failed, failureIn(lines)) {
		return proofs
	}
	// A summary speaks for only one run. Of a failed command's output only parts are kept, and a pass rests on all of it.
	passed := status == Passed && len(all) == 1 && len(tests) == 1 && decide(tests, Passed, tests[0].passIn(lines, command))
	if len(checks) > 0 {
		decide(checks, Failed, breakIn(lines))
	} else if !passed && len(tests) > 0 {
		decide(tests, Failed, breakIn(lines))
	}
	return proofs
}

func ofKind(runs []*Run, tests bool) []*Run {
	return slices.DeleteFunc(slices.Clone(runs), func(run *Run) bool { return (run.Kind == Tests) != tests })
}

// repeats reports whether the last run was also made earlier, as before and after a
// change. A failure may then be the earlier one's.
func repeats(runs []*Run) bool {
	earlier, last := runs[:len(runs)-1], runs[len(runs)-1]
	return slices.ContainsFunc(earlier, func(other *Run) bool {
		return other.aside != last.aside || other.dir == last.dir && slices.Equal(other.words, last.words)
	})
}

func (r *Run) passIn(lines []string, command string) (proof string) {
	if timesCalled(command, r.program) == 1 {
		proof = summaryIn(lines, r.program)
	}
	if proof == "" && r.endsWithAnyFailure() {
		proof = passAtEnd(lines)
	}
	return proof
}

// endsWithAnyFailure reports whether the last lines shown would tell of a failure
// anywhere in the run. A script, or npm across workspaces, may go on after one in silence.
func (r *Run) endsWithAnyFailure() bool {
	spansWorkspaces := slices.ContainsFunc(r.words, func(word string) bool {
		return strings.HasPrefix(word, "--workspace") || word == "-ws" || word == "-w"
	})
	return !r.endLost && !isScript(r.program) && r.program != "dotnet" && (r.program != "npm" || !spansWorkspaces)
}
