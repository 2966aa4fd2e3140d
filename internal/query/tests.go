package query

import (
	"slices"

	"github.com/git-ctx/ctx/internal/audit/failure"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/shell/testcommand"
)

// A TestResult is what a command's status, or else its runner, says of the tests that it ran.
type TestResult = testcommand.Result

// The results.
const (
	TestPassed  = testcommand.Passed
	TestFailed  = testcommand.Failed
	TestUnknown = testcommand.Unknown
)

// RunsTests reports whether a call, which may be nil, is a command that runs tests.
func RunsTests(call *provenance.Call) bool {
	return call != nil && call.Action == provenance.ActionCommand && testcommand.RunsTests(call.Target)
}

// TestResultOf returns how the tests that a command ran ended.
func TestResultOf(call *provenance.Call) TestResult {
	if tests := onlyTests(runsOf(call)); len(tests) > 0 {
		return testcommand.ResultOf(tests)
	}
	return TestUnknown
}

// runsOf leaves a result unknown where a command was refused, cut off or could not start.
func runsOf(call *provenance.Call) []*testcommand.Run {
	runs := call.Runs()
	if len(runs) == 0 || call.Outcome != provenance.Failed {
		return runs
	}
	category, cause := failure.Classify(call)
	if ran := cause == "" && (category == failure.ExitCode || category == failure.Other); !ran && len(testcommand.Faults(call.Output)) == 0 {
		for _, run := range runs {
			run.Result = TestUnknown
		}
	}
	return runs
}

func onlyTests(runs []*testcommand.Run) []*testcommand.Run {
	return slices.DeleteFunc(slices.Clone(runs), func(run *testcommand.Run) bool { return run.Kind != testcommand.Tests })
}

// A TestRun is a command that ran tests, or that failed a compiler or a linter.
type TestRun struct {
	provenance.Step
	Kind   testcommand.Kind
	Result TestResult
	// RanAgain marks a failure whose tests ran later, with no known result.
	RanAgain bool
}

// A TestState is where the tests stand after some steps.
type TestState struct {
	Runs []TestRun // of tests, in order
	// Failing is the failures, a compiler's and a linter's too, that no later run cleared.
	// Only a pass that takes in as many tests clears one. Of several of the same tests, it has the last.
	Failing []TestRun
}

// Last returns the last run whose result is known, or else the last of all, or nil.
func (s TestState) Last() *TestRun {
	for i, run := range slices.Backward(s.Runs) {
		if run.Result != TestUnknown {
			return &s.Runs[i]
		}
	}
	if len(s.Runs) == 0 {
		return nil
	}
	return &s.Runs[len(s.Runs)-1]
}

// TestStateOf follows the tests through steps in order of time, of one session or several.
func TestStateOf(steps []provenance.Step) (state TestState) {
	const maxOpen = 100 // failures, the latest, that are followed
	var open []openFailure
	for _, step := range steps {
		runs := runsOf(step.Call)
		if tests := onlyTests(runs); len(tests) > 0 {
			state.Runs = append(state.Runs, TestRun{Step: step, Kind: testcommand.Tests, Result: testcommand.ResultOf(tests)})
		}
		for _, run := range runs {
			kept := open[:0]
			for _, f := range open {
				if f.ID == step.ID || f.outlasts(run, step.Call) {
					kept = append(kept, f)
				}
			}
			if open = kept; run.Result == TestFailed {
				open = append(open[max(0, len(open)-maxOpen):], openFailure{TestRun{Step: step, Kind: run.Kind, Result: TestFailed}, run.Scope})
			}
		}
	}
	for i, f := range open {
		if i == 0 || open[i-1].ID != f.ID {
			state.Failing = append(state.Failing, f.TestRun)
		}
	}
	return state
}

type openFailure struct {
	TestRun
	left testcommand.Scope
}

// outlasts reports whether any of the failure stands after a later run, which takes its place if it failed too.
func (f *openFailure) outlasts(run *testcommand.Run, call *provenance.Call) (stands bool) {
	switch {
	case f.Kind != testcommand.Tests:
		// These pass in silence, under many names. Tests that pass were compiled.
		again := run.Kind == f.Kind && call.Outcome != provenance.Pending
		return !again && (f.Kind != testcommand.Build || run.Result != TestPassed)
	case run.Kind != testcommand.Tests:
		return true
	case run.Result == TestUnknown:
		_, stands = f.left.Without(run.Scope)
		f.RanAgain = f.RanAgain || !stands && call.Outcome != provenance.Failed
		return true
	}
	f.left, stands = f.left.Without(run.Scope)
	return stands
}
