package provenance

import "github.com/git-ctx/ctx/internal/shell/testcommand"

// Unclear is the [Call.Result] of a command that ended well without showing how its
// tests did, or that it ran any. It is never stored.
const Unclear Outcome = "unknown"

// Result is how the call truly ended, and what every view shows. It differs from
// Outcome where a command's status hides its tests, compiler or linter, as a pipe does.
func (c *Call) Result() Outcome {
	if c.Outcome != Succeeded {
		return c.Outcome
	}
	switch testcommand.ResultOf(c.Runs()) {
	case testcommand.Failed:
		return Failed
	case testcommand.Unknown:
		return Unclear
	default:
		return Succeeded
	}
}

// Failed reports whether the call's [Call.Result] is a failure. It is false for a nil call.
func (c *Call) Failed() bool {
	return c != nil && (c.Outcome == Failed || c.Output != "" && c.Result() == Failed)
}

// Runs returns the tests, compilers and linters that a command ran, each with its result.
func (c *Call) Runs() []*testcommand.Run {
	if c == nil || c.Action != ActionCommand {
		return nil
	}
	status := testcommand.Unknown
	switch c.Outcome {
	case Succeeded:
		status = testcommand.Passed
	case Failed:
		status = testcommand.Failed
	}
	return testcommand.Runs(c.Target, c.Dir, status, c.Output)
}
