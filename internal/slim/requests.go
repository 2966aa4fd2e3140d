package slim

import (
	"path"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/intent"
	"github.com/git-ctx/ctx/internal/intent/prose"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/shell"
	"github.com/git-ctx/ctx/internal/shell/testcommand"
	"github.com/git-ctx/ctx/internal/system/pathname"
)

// A selection decides which requests a commit's note holds: those that wrote it, what
// they leaned on, and those that then tested or committed it. None is kept for where it stood.
type selection struct {
	*slimmer
	*intent.Conversation
	abandoned []bool
	files     map[string]bool // that the kept calls wrote
	writers   []*intent.Request
	held      map[*intent.Request]bool
}

func (s *slimmer) selectRequests(c *intent.Conversation, abandoned []bool, inWindow []bool) *selection {
	sel := &selection{s, c, abandoned, map[string]bool{}, nil, map[*intent.Request]bool{}}
	for i, step := range c.Steps {
		if s.keeps(step) && step.Call != nil {
			sel.addWriter(i)
		}
	}
	for _, r := range c.Requests {
		switch {
		case !slices.Contains(inWindow[r.Start:r.End], true) || sel.held[r]:
		case len(s.Keep) == 0: // with no lines to go by, the window is the work
			sel.held[r], sel.writers = true, append(sel.writers, r)
		case s.within(c.Steps[r.Start].Time) && (sel.prepares(r) || sel.finishes(r)) && sel.mayHold(r):
			sel.held[r] = true
		}
	}
	for _, r := range sel.writers {
		for e, n := r.Follows(), 0; e != nil && n < intent.Reach && (sel.held[e] || sel.mayHold(e)); e, n = e.Follows(), n+1 {
			sel.held[e] = true
		}
	}
	return sel
}

func (sel *selection) addWriter(step int) {
	for _, name := range provenance.Touched(sel.Steps[step].Call) {
		sel.files[name] = true
	}
	requests := []*intent.Request{sel.At(step)}
	// A chore may write again what an earlier request had written.
	if first := sel.Behind(step); requests[0].Move() == intent.Chore && !sel.offRecord(sel.Steps[first.Start]) {
		requests = append(requests, first)
	}
	for _, r := range requests {
		if !sel.held[r] {
			sel.held[r], sel.writers = true, append(sel.writers, r)
		}
	}
}

func (sel *selection) mayHold(r *intent.Request) bool {
	return !sel.offRecord(sel.Steps[r.Start]) && !sel.workedElsewhere(r) && !sel.workedOutside(sel.Steps, turnOf(r))
}

// workedElsewhere reports whether a request left work that this commit lacks.
func (sel *selection) workedElsewhere(r *intent.Request) bool {
	for i := r.Start; i < r.End; i++ {
		call := sel.Steps[i].Call
		if call == nil || call.Outcome != provenance.Succeeded || sel.abandoned[i] {
			continue
		}
		for _, name := range sel.written(call) {
			if sel.inside(name) && !sel.undoneAfter(i, name) {
				return true
			}
		}
	}
	return false
}

// written returns the files in which a call put text of its own.
func (sel *selection) written(call *provenance.Call) (names []string) {
	for _, edit := range call.Edits {
		if before, after := sidesOf(edit); !sel.files[edit.Path] || len(freshLines(before, after)) > 0 {
			names = append(names, edit.Path)
		}
	}
	for _, effect := range sel.summarize(call).Effects {
		if effect.Op <= shell.Copy {
			names = append(names, effect.Path)
		}
	}
	return names
}

// undoneAfter reports whether a file was removed or restored before git took a copy of it.
func (sel *selection) undoneAfter(step int, name string) bool {
	for _, later := range sel.Steps[step:] {
		call := later.Call
		if call == nil || call.Outcome != provenance.Succeeded {
			continue
		}
		summary := sel.summarize(call)
		if summary.Stores || call.Commit != "" {
			return false
		}
		if slices.ContainsFunc(call.Edits, func(e provenance.Edit) bool {
			return e.Op == provenance.OpDelete && e.Path == name && later.ID != sel.Steps[step].ID
		}) ||
			slices.ContainsFunc(summary.Effects, func(e shell.Effect) bool {
				_, covers := pathname.Below(e.Path, name)
				return (e.Op == shell.Remove || e.Op == shell.Restore) && covers
			}) {
			return true
		}
	}
	return false
}

// prepares reports whether a request looked into, tried or talked of what a later one wrote.
func (sel *selection) prepares(r *intent.Request) bool {
	next := slices.IndexFunc(sel.writers, func(w *intent.Request) bool { return w.Start > r.Start })
	if next < 0 {
		return false
	}
	var files prose.Focus
	for name := range sel.files {
		if base := path.Base(name); strings.Contains(base, ".") {
			files.Names = append(files.Names, base)
		}
	}
	looked := false
	for _, step := range r.Steps() {
		if call := step.Call; call != nil {
			if looked = true; sel.files[call.Target] || call.Action == provenance.ActionCommand && files.NamedIn(call.Target) {
				return true
			}
		}
	}
	interrupted := looked && r.Closing < 0 && sel.writers[next].Before() == r
	return interrupted || files.NamedIn(r.Asked()) || r.LeadsTo(sel.writers[next])
}

// finishes reports whether a request only tested or committed what an earlier one wrote.
func (sel *selection) finishes(r *intent.Request) bool {
	if !slices.ContainsFunc(sel.writers, func(w *intent.Request) bool { return w.Start < r.Start }) {
		return false
	}
	underWay := r.End == len(sel.Steps) || !sel.Until.IsZero() && sel.Steps[r.End].Time.After(sel.Until)
	return slices.ContainsFunc(r.Steps(), func(step provenance.Step) bool {
		call := step.Call
		return call != nil && call.Action == provenance.ActionCommand && sel.within(step.Time) &&
			(testcommand.RunsTests(call.Target) || underWay && (call.Commit != "" || sel.summarize(call).Stores))
	})
}

// choose marks the steps to keep. Of what a held request said before the window,
// that is what was asked and agreed.
func (sel *selection) choose(inWindow []bool) []bool {
	writing := map[string]bool{}
	for _, step := range sel.Steps {
		writing[step.Thread] = writing[step.Thread] || sel.keeps(step) || len(sel.Keep) == 0
	}
	chosen := make([]bool, len(sel.Steps))
	for i, step := range sel.Steps {
		r := sel.At(i)
		early := step.Time.Before(sel.Since)
		switch {
		case !sel.held[r]:
		case step.Kind == provenance.Brief:
			chosen[i] = writing[step.Thread]
		case inWindow[i] || i == r.Prompt:
			chosen[i] = true
		case sel.offRecord(step) || step.Thread != "":
		case step.Kind == provenance.Plan || step.Kind == provenance.Question || step.Kind == provenance.Answer || step.Kind == provenance.Refusal:
			chosen[i] = early
		case step.Call != nil: // the edit that a chore made again
			chosen[i] = early && step.Call.Action == provenance.ActionEdit && sel.files[step.Call.Target] && !slices.ContainsFunc(r.Steps(), sel.keeps)
		default:
			chosen[i] = early && i == r.Closing
		}
	}
	return chosen
}

// offer returns what a request took up of an earlier one. Of one that the note
// does not hold, that is only what concerns this commit.
func (sel *selection) offer(r *intent.Request) string {
	before := r.Before()
	switch {
	case before == nil || !slices.Contains(sel.writers, r) || sel.offRecord(sel.Steps[before.Start]):
		return ""
	case sel.held[before] && (before.Closing < 0 || len(sel.Steps[before.Closing].Text) <= maxClosing): // the note has it whole
		return ""
	case sel.held[before]:
		return r.Offer()
	case sel.workedOutside(sel.Steps, turnOf(before)):
		return ""
	}
	return r.Proposed()
}
