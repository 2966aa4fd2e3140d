package slim

import (
	"iter"
	"maps"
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
	checking  map[*intent.Request]bool // they tested or committed the work, and may be about anything else too
	quoted    map[*intent.Request]bool // their work is in an earlier commit, and this one goes on with it
}

func (s *slimmer) selectRequests(c *intent.Conversation, abandoned []bool, inWindow []bool) *selection {
	sel := &selection{
		slimmer: s, Conversation: c, abandoned: abandoned,
		files: map[string]bool{}, held: map[*intent.Request]bool{}, quoted: map[*intent.Request]bool{},
		checking: map[*intent.Request]bool{},
	}
	for i, step := range c.Steps {
		if s.keeps(step) && step.Call != nil {
			sel.addWriter(i)
		}
	}
	for _, r := range c.Requests {
		switch {
		case !slices.Contains(inWindow[r.Start:r.End], true) || sel.held[r]:
		case s.Whole || len(s.Keep) == 0: // with no lines to go by, the window is the work
			sel.held[r], sel.writers = true, append(sel.writers, r)
		case !s.within(c.Steps[r.Start].Time):
		case sel.prepares(r):
			sel.held[r] = sel.mayHold(r)
		case sel.finishes(r) && sel.mayHold(r):
			const few = 3 // terms, as in "is the suite green?"
			sel.checking[r], sel.held[r] = true, r.Move() >= intent.Nudge || len(prose.TermsOf(r.Asked())) <= few
		}
	}
	for _, r := range sel.writers {
		sel.addFollowed(r)
	}
	for _, r := range slices.Backward(c.Requests) {
		if e := r.Before(); e != nil && sel.held[r] && !sel.held[e] && s.within(c.Steps[e.Start].Time) && sel.precedesWork(r) && r.Discusses() && sel.mayHold(e) {
			sel.held[e] = true
		}
	}
	return sel
}

func (sel *selection) precedesWork(r *intent.Request) bool {
	return slices.ContainsFunc(sel.writers, func(w *intent.Request) bool { return w.Start > r.Start }) && !slices.Contains(sel.writers, r)
}

// addFollowed adds the requests without which a writer makes no sense.
func (sel *selection) addFollowed(r *intent.Request) {
	for range intent.Reach {
		switch e := r.Follows(); {
		case e == nil:
			return
		case sel.held[e] || sel.mayHold(e):
			sel.held[e], r = true, e
		case sel.quoted[e] || r.Resumes() && !sel.offRecord(sel.Steps[e.Start]) && sel.landed(e):
			sel.quoted[e], r = true, e
		default:
			return
		}
	}
}

// landed reports whether a request's work is in the commit's history, and so not on
// another branch or uncommitted: the parent has each file, and most of what was put in it.
func (sel *selection) landed(r *intent.Request) bool {
	fresh, count := map[string][]string{}, 0
	for call, name := range sel.leftBy(r) {
		var added []string
		for _, edit := range call.Edits {
			if edit.Path == name {
				added = append(added, freshLines(sidesOf(edit))...)
			}
		}
		relative, _ := sel.roots.Relative(name)
		fresh[relative], count = append(fresh[relative], added...), count+len(added)
	}
	if count == 0 || sel.Parent == nil {
		return false
	}
	texts := sel.Parent(slices.Sorted(maps.Keys(fresh)))
	for name, added := range fresh {
		text, found := texts[name]
		if missing := freshLines(text, strings.Join(added, "\n")); !found || len(added) > 0 && 2*len(missing) >= len(added) {
			return false
		}
	}
	return true
}

// holdsEverySubject reports whether the first request is held, and each other that says what is wanted.
func (sel *selection) holdsEverySubject() bool {
	return !slices.ContainsFunc(sel.Requests, func(r *intent.Request) bool {
		return (!sel.held[r] || sel.workedOutside(r)) && (r.Before() == nil || r.Move() < intent.Nudge)
	})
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
	return !sel.offRecord(sel.Steps[r.Start]) && !sel.workedElsewhere(r) && !sel.workedOutside(r)
}

// workedElsewhere reports whether a request left work that this commit lacks.
func (sel *selection) workedElsewhere(r *intent.Request) bool {
	for range sel.leftBy(r) {
		return true
	}
	return false
}

// leftBy yields a request's calls with each file of the repository in which one left text.
func (sel *selection) leftBy(r *intent.Request) iter.Seq2[*provenance.Call, string] {
	return func(yield func(*provenance.Call, string) bool) {
		for i := r.Start; i < r.End; i++ {
			call := sel.Steps[i].Call
			if call == nil || call.Outcome != provenance.Succeeded || sel.abandoned[i] {
				continue
			}
			for _, name := range sel.written(call) {
				if sel.inside(name) && !sel.undoneAfter(i, name) && !yield(call, name) {
					return
				}
			}
		}
	}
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
	files := prose.Focus{Terms: prose.Terms{}}
	for name := range sel.files {
		if base := path.Base(name); strings.Contains(base, ".") {
			files.Names = append(files.Names, base)
			files.Terms.Add(strings.TrimSuffix(base, path.Ext(base)), 1)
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
	// A nudge may go back to older work, and the prompt that it leans on is found by Follows.
	interrupted := looked && r.Closing < 0 && sel.writers[next].Before() == r && sel.writers[next].Move() != intent.Nudge
	asked := prose.TermsOf(r.Asked())
	aboutFiles := len(asked) > 0 && 2*files.Terms.Shared(asked) >= float64(len(asked)) // "fix the report", and report.py
	return interrupted || aboutFiles || files.NamedIn(r.Asked()) || r.LeadsTo(sel.writers[next])
}

// finishes reports whether a request only tested or committed what an earlier one wrote.
func (sel *selection) finishes(r *intent.Request) bool {
	if !slices.ContainsFunc(sel.writers, func(w *intent.Request) bool { return w.Start < r.Start }) {
		return false
	}
	underWay := r.End == len(sel.Steps) || !sel.Until.IsZero() && sel.Steps[r.End].Time.After(sel.Until)
	return slices.ContainsFunc(r.Steps(), func(step provenance.Step) bool { return sel.checks(step, underWay) })
}

// checks reports whether a step runs tests or, if that counts, stages or commits.
func (sel *selection) checks(step provenance.Step, commitsCount bool) bool {
	call := step.Call
	return call != nil && call.Action == provenance.ActionCommand && sel.within(step.Time) &&
		(testcommand.RunsTests(call.Target) || commitsCount && (call.Commit != "" || sel.summarize(call).Stores))
}

// choose marks the steps to keep. Of what a held request said before the window,
// that is what was asked and agreed.
func (sel *selection) choose(inWindow []bool) []bool {
	writing := map[string]bool{}
	for _, step := range sel.Steps {
		writing[step.Thread] = writing[step.Thread] || sel.keeps(step) || sel.Whole || len(sel.Keep) == 0
	}
	chosen := make([]bool, len(sel.Steps))
	for i, step := range sel.Steps {
		r := sel.At(i)
		early := step.Time.Before(sel.Since)
		switch {
		case !sel.held[r]:
			chosen[i] = sel.quoted[r] && step.Thread == "" && (i == r.Prompt || step.Kind == provenance.Plan) || sel.checking[r] && sel.checks(step, true)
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
	if !slices.Contains(sel.writers, r) || r.Offer() == "" {
		return ""
	}
	switch source := r.Follows(); {
	case source == nil || sel.offRecord(sel.Steps[source.Start]):
		return ""
	case sel.held[source] && source == r.Before() && (source.Closing < 0 || len(sel.Steps[source.Closing].Text) <= maxClosing): // the note has it whole
		return ""
	case sel.held[source]:
		return r.Offer()
	case sel.workedOutside(source):
		return ""
	case r.Move() == intent.Assent && r.Proposed() == "" && sel.landed(source): // no one sentence proposes
		return r.Offer()
	}
	return r.Proposed()
}
