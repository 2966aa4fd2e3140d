package agent

import (
	"strings"

	"github.com/git-ctx/ctx/internal/provenance"
)

// restoring applies [Log.Restore] to each segment on its way to yield.
func restoring(log Log, yield func(Segment) bool) func(Segment) bool {
	if log.Restore == nil {
		return yield
	}
	return func(segment Segment) bool {
		restore(log.Restore, &segment.Session.Dir, &segment.Session.Title)
		for i := range segment.Session.Steps {
			step := &segment.Session.Steps[i]
			if restore(log.Restore, &step.Text); step.Call != nil {
				restoreCall(log.Restore, step.Call)
			}
		}
		return yield(segment)
	}
}

func restoreCall(r *strings.Replacer, call *provenance.Call) {
	restore(r, &call.Target, &call.Dir, &call.Output)
	for i := range call.Edits {
		edit := &call.Edits[i]
		restore(r, &edit.Path, &edit.From, &edit.Old, &edit.New, edit.Before)
		for _, hunk := range edit.Hunks {
			for line := range hunk.Lines {
				restore(r, &hunk.Lines[line])
			}
		}
	}
}

func restore(r *strings.Replacer, texts ...*string) {
	for _, text := range texts {
		if text != nil {
			*text = r.Replace(*text)
		}
	}
}
