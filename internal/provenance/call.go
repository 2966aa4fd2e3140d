package provenance

import (
	"cmp"
	"slices"

	"github.com/git-ctx/ctx/internal/shell"
	"github.com/git-ctx/ctx/internal/shell/testcommand"
)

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

// Touched returns the absolute paths that a call may have written or removed,
// shell commands included. A path may be a folder, which stands for any file
// below it.
func Touched(call *Call) []string {
	var paths []string
	for _, edit := range call.Edits {
		paths = append(paths, edit.Path, edit.From)
	}
	for _, effect := range summarize(call).Effects {
		if paths = append(paths, effect.Path); effect.Op == shell.Move {
			paths = append(paths, effect.From)
		}
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return path == "" })
}

func summarize(call *Call) shell.Summary {
	if call.Action != ActionCommand {
		return shell.Summary{}
	}
	return CommandOf(call).Summarize()
}

// CommandOf returns a call's shell command. A note keeps no dialect, so there the
// tool's name or the text tells it.
func CommandOf(call *Call) shell.Command {
	return shell.Command{Text: call.Target, Dialect: cmp.Or(call.Dialect, shell.DialectOf(call.Tool)), Dir: call.Dir}
}
