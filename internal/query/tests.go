package query

import (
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
	switch call.Outcome {
	case provenance.Succeeded:
		return testcommand.ResultOf(call.Target, TestPassed, call.Output)
	case provenance.Failed:
		return testcommand.ResultOf(call.Target, TestFailed, call.Output)
	default:
		return TestUnknown
	}
}
