package summary

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/shell/testcommand"
)

// A file took many attempts if this many edits of it failed, or if this many, and
// a third of all, came to nothing. Edits that each change another place are no attempts.
const (
	manyFailedEdits = 2
	manyVainEdits   = 4
)

// A reviewedFile is a file of the net diff that is not generated, with its text.
type reviewedFile struct {
	query.File
	text provenance.Change
}

// findings returns the most pressing first.
func (w *work) findings(files []reviewedFile) []Finding {
	findings := slices.Concat(w.silencedTests(files), w.bypassedHooks(files), w.failures(files), w.problems(files), w.openItems(files))
	add := func(kind FindingKind, session int, places []Place) {
		slices.SortStableFunc(places, func(a, b Place) int { return b.Count - a.Count })
		if len(places) > 0 {
			findings = append(findings, Finding{Kind: kind, Session: session, Places: places})
		}
	}
	code := slices.DeleteFunc(slices.Clone(files), isProse)
	var last query.TestRun
	for _, run := range w.tests.Runs {
		if run.Call.Outcome != provenance.Pending {
			last = run
		}
	}
	untested := w.changedAfter(last.Step, code)
	if last.Call != nil {
		add(ChangedAfterTest, w.owner(last.Step).number, untested)
	} else if w.hasCalls() && len(untested) > 0 && len(w.tests.Runs) == 0 {
		findings = append(findings, Finding{Kind: NoTestRun, Places: []Place{}})
	}
	// A hard time with a file matters only where no test has run since.
	code = slices.DeleteFunc(code, func(file reviewedFile) bool {
		return !slices.ContainsFunc(untested, func(place Place) bool { return place.Path == file.Path })
	})
	add(ManyAttempts, 0, w.attempts(code))
	add(EditedAfterwards, 0, editedLines(code))
	return append([]Finding{}, findings...)
}

func isProse(file reviewedFile) bool {
	return slices.Contains([]string{".md", ".mdx", ".rst", ".adoc"}, path.Ext(file.Path))
}

// findingAt starts a finding whose evidence is a step.
func (s *session) findingAt(kind FindingKind, step provenance.Step) Finding {
	return Finding{Kind: kind, Session: s.number, Commit: s.commitOf[step.ID].id, Places: []Place{}}
}

// failures returns the runs that were left failing, the latest first, and tests before checks.
func (w *work) failures(files []reviewedFile) []Finding {
	var tests, checks []Finding
	for _, run := range slices.Backward(w.tests.Failing) {
		finding := w.owner(run.Step).findingAt(LastTestFailed, run.Step)
		finding.Command, finding.Quotes, finding.Places = run.Call.Target, faultsIn(run.Call.Output), placesNamed(run.Call.Output, files)
		if run.Kind == testcommand.Tests {
			finding.RanAgain = run.RanAgain
			tests = append(tests, finding)
		} else {
			finding.Kind = CheckFailed
			checks = append(checks, finding)
		}
	}
	return append(tests, checks...)
}

// faultsIn returns the few lines of an output that best say what went wrong: failing
// tests and compilers' errors, or else the first line that speaks of a failure, or else the last.
func faultsIn(output string) []string {
	const most = 3
	if faults := testcommand.Faults(output); len(faults) > 0 {
		return faults[:min(len(faults), most)]
	}
	var best []string
	for _, line := range testcommand.PlainLines(output) {
		lower := strings.ToLower(flatten(line))
		if lower == "" || strings.HasPrefix(lower, "exit code") {
			continue
		}
		best = []string{strings.TrimSpace(line)}
		if strings.Contains(lower, "error") || strings.Contains(lower, "fail") || strings.Contains(lower, "not found") {
			break
		}
	}
	return best
}

// placesNamed returns the files that a text names, each at its first added line. A line
// number in the text is of an earlier version, so it is taken only if the diff adds that line.
func placesNamed(text string, files []reviewedFile) []Place {
	places := []Place{}
	for _, name := range fileName().FindAllStringSubmatch(text, 20) {
		named := strings.TrimPrefix(name[1], "./")
		var matches []reviewedFile
		for _, file := range files {
			if file.Path == named || strings.HasSuffix(file.Path, "/"+named) {
				matches = append(matches, file)
			}
		}
		if len(matches) != 1 || slices.ContainsFunc(places, func(p Place) bool { return p.Path == matches[0].Path }) {
			continue
		}
		place := Place{Path: matches[0].Path}
		for _, line := range matches[0].Added {
			if place.Line == 0 || strconv.Itoa(line.Number) == name[2] {
				place.Line = line.Number
			}
		}
		places = append(places, place)
	}
	return places
}

var fileName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([\w./@-]*\w\.[A-Za-z]\w*)(?:[:(](\d+))?`) })

// hasCalls reports whether every session's calls were shared, without which the
// lack of a test run means nothing.
func (w *work) hasCalls() bool {
	return !slices.ContainsFunc(w.sessions, func(s *session) bool {
		return !slices.ContainsFunc(s.Steps, func(step provenance.Step) bool { return step.Call != nil })
	})
}

// changedAfter returns the files with a change that an agent made after a step.
func (w *work) changedAfter(step provenance.Step, files []reviewedFile) (places []Place) {
	later := func(source provenance.Source) bool {
		s := w.find(source)
		if s == nil {
			return false
		}
		call, recorded := s.steps[source.Call]
		return recorded && provenance.CompareSteps(call, step) > 0
	}
	for _, file := range files {
		place := placeOf(file, later)
		if place.Count > 0 || slices.ContainsFunc(file.Deleted, func(d provenance.Deletion) bool { return later(d.Source) }) {
			places = append(places, place)
		}
	}
	return places
}

func (w *work) attempts(files []reviewedFile) (places []Place) {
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

func editedLines(files []reviewedFile) (places []Place) {
	for _, file := range files {
		if place := placeOf(file, func(s provenance.Source) bool { return s.Origin == provenance.Edited }); place.Count > 0 {
			places = append(places, place)
		}
	}
	return places
}

// placeOf counts a file's added lines whose source is wanted.
func placeOf(file reviewedFile, wanted func(provenance.Source) bool) Place {
	place := Place{Path: file.Path}
	for _, line := range file.Added {
		if wanted(line.Source) {
			place.Line, place.Count = cmp.Or(place.Line, line.Number), place.Count+1
		}
	}
	return place
}
