package capture

import (
	"context"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/redact/withhold"
	"github.com/git-ctx/ctx/internal/slim"
)

// withholdUntracked takes from a slimmed session the text of files that the
// repository does not hold in the clear. It judges the whole session's calls, since
// slimming may have cut off the path that a command wrote to.
func (r *Recorder) withholdUntracked(ctx context.Context, slimmed, whole provenance.Session, options slim.Options, changes []provenance.Change) {
	originals := map[string]*provenance.Call{}
	for _, step := range whole.Steps {
		if step.Call != nil {
			originals[slim.ShortID(step.ID)] = step.Call
		}
	}
	var steps []*provenance.Step
	var calls []*provenance.Call
	for i, step := range slimmed.Steps {
		kept := step.Call
		if kept == nil || kept.Action != provenance.ActionCommand && step.Text+kept.Output == "" && len(kept.Excerpts) == 0 {
			continue
		}
		call := *kept
		if original := originals[slim.ShortID(step.ID)]; original != nil {
			call = *original
		}
		if kept.Output == "" {
			call.Output = ""
		}
		steps, calls = append(steps, &slimmed.Steps[i]), append(calls, &call)
	}
	paths := withhold.Open(r.repo, r.settings(ctx).Git)
	paths.Committed(pathsOf(changes)...)
	for i, verdict := range paths.Judge(ctx, calls, options) {
		before := *steps[i].Call
		// Of a command that succeeded only a test runner's verdict is left, which is no file's text.
		if verdict.Apply(steps[i]); before.Outcome == provenance.Succeeded && steps[i].Call.Target == before.Target {
			steps[i].Call.Output = before.Output
		}
	}
}
