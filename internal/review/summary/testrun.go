package summary

import (
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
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
		if !query.RunsTests(call) || call.Outcome == provenance.Pending {
			continue
		}
		run := testRun{TestRun{Command: call.Target, Result: query.TestResultOf(call)}, step}
		if run.Result == query.TestFailed {
			run.Output = call.Output
		}
		runs = append(runs, run)
	}
	return runs
}
