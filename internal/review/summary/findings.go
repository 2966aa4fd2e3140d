package summary

import (
	"cmp"
	"path"
	"slices"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
)

// A file took many attempts if this many edits of it failed, or if this many, and
// a third of all, came to nothing. Edits that each change another place are no attempts.
const (
	manyFailedEdits = 2
	manyVainEdits   = 4
)

func (w *work) findings(files []query.File) []Finding {
	findings := []Finding{}
	add := func(kind FindingKind, session int, places []Place) {
		slices.SortStableFunc(places, func(a, b Place) int { return b.Count - a.Count })
		if len(places) > 0 {
			findings = append(findings, Finding{kind, session, places})
		}
	}
	for _, s := range w.sessions {
		if last, _ := s.lastTest(); last.Result == query.TestFailed && !w.passedAfter(last) {
			findings = append(findings, Finding{LastTestFailed, s.number, []Place{}})
		}
	}
	if s := w.lastToTest(); s != nil {
		last, _ := s.lastTest()
		add(ChangedAfterTest, s.number, w.changedAfter(last.step, files))
	} else if w.hasCalls() && len(w.changedAfter(provenance.Step{}, files)) > 0 {
		findings = append(findings, Finding{NoTestRun, 0, []Place{}})
	}
	add(ManyAttempts, 0, w.attempts(files))
	add(EditedAfterwards, 0, editedLines(files))
	return findings
}

// passedAfter reports whether any session later ran the same command with success.
func (w *work) passedAfter(failed testRun) bool {
	return slices.ContainsFunc(w.sessions, func(s *session) bool {
		return slices.ContainsFunc(s.tests, func(run testRun) bool {
			return run.Result == query.TestPassed && run.Command == failed.Command && run.step.Time.After(failed.step.Time)
		})
	})
}

// lastToTest returns the session with the latest test run, or nil.
func (w *work) lastToTest() (found *session) {
	var latest provenance.Step
	for _, s := range w.sessions {
		if last, ran := s.lastTest(); ran && (found == nil || provenance.CompareSteps(last.step, latest) > 0) {
			found, latest = s, last.step
		}
	}
	return found
}

// hasCalls reports whether every session's calls were shared, without which the
// lack of a test run means nothing.
func (w *work) hasCalls() bool {
	return !slices.ContainsFunc(w.sessions, func(s *session) bool {
		return !slices.ContainsFunc(s.Steps, func(step provenance.Step) bool { return step.Call != nil })
	})
}

// changedAfter returns the files, prose aside, with a change that an agent made after a step.
func (w *work) changedAfter(step provenance.Step, files []query.File) (places []Place) {
	later := func(source provenance.Source) bool {
		s := w.find(source)
		if s == nil {
			return false
		}
		call, recorded := s.steps[source.Call]
		return recorded && provenance.CompareSteps(call, step) > 0
	}
	for _, file := range files {
		if slices.Contains([]string{".md", ".mdx", ".rst", ".adoc"}, path.Ext(file.Path)) {
			continue
		}
		place := placeOf(file, later)
		if place.Count > 0 || slices.ContainsFunc(file.Deleted, func(d provenance.Deletion) bool { return later(d.Source) }) {
			places = append(places, place)
		}
	}
	return places
}

func (w *work) attempts(files []query.File) (places []Place) {
	edits := map[string]Place{}
	for _, s := range w.sessions {
		for _, step := range s.Steps {
			call := step.Call
			if call == nil || call.Action != provenance.ActionEdit {
				continue
			}
			place := edits[call.Target]
			place.Path, place.Count = call.Target, place.Count+1
			if _, survives := s.byCall[step.ID]; call.Outcome == provenance.Failed {
				place.Failed++
			} else if !survives {
				place.Replaced++
			}
			edits[call.Target] = place
		}
	}
	for _, file := range files {
		place := edits[file.Path]
		if vain := place.Failed + place.Replaced; place.Failed >= manyFailedEdits || vain >= manyVainEdits && 3*vain >= place.Count {
			places = append(places, place)
		}
	}
	return places
}

func editedLines(files []query.File) (places []Place) {
	for _, file := range files {
		if place := placeOf(file, func(s provenance.Source) bool { return s.Origin == provenance.Edited }); place.Count > 0 {
			places = append(places, place)
		}
	}
	return places
}

// placeOf counts a file's added lines whose source is wanted.
func placeOf(file query.File, wanted func(provenance.Source) bool) Place {
	place := Place{Path: file.Path}
	for _, line := range file.Added {
		if wanted(line.Source) {
			place.Line, place.Count = cmp.Or(place.Line, line.Number), place.Count+1
		}
	}
	return place
}
