package summary

import (
	"github.com/git-ctx/ctx/internal/testcommand"
	"github.com/git-ctx/ctx/provenance"
)

type testRun struct {
	TestRun
	step provenance.Step
}

// testRuns returns the finished commands among steps that ran tests.
func testRuns(steps []provenance.Step) []testRun {
	var runs []testRun
	for _, step := range steps {
		call := step.Call
		if call == nil || call.Action != provenance.ActionCommand || call.Outcome == provenance.Pending {
			continue
		}
		role := testcommand.RoleOf(call.Target)
		if !role.Present {
			continue
		}
		run := testRun{TestRun{Command: call.Target, Result: TestsUnknown}, step}
		if call.Outcome == provenance.Succeeded && role.SuccessIsTheirs {
			run.Result = TestsPassed
		} else if call.Outcome == provenance.Failed && role.FailureIsTheirs {
			run.Result, run.Output = TestsFailed, call.Output
		}
		runs = append(runs, run)
	}
	return runs
}
