package web

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/review/summary"
	"github.com/git-ctx/ctx/internal/shell/testcommand"
	"github.com/git-ctx/ctx/internal/store/notes"
)

// A commit's page has this many lines of its diff, and of each file. ctx diff has the rest.
const (
	maxDiffLines = 5000
	maxFileLines = 1000
)

// A reviewView is what a reviewer of a commit reads before its transcripts.
type reviewView struct {
	Tests    *testsView
	Findings []findingView
	Files    []patchView
}

// A testsView says whether tests ran after the last edit.
type testsView struct {
	Verdict         string
	Failed          bool
	Command, Anchor string
}

type findingView struct {
	Title, Command string
	Quotes         []string
	Places         []placeView
}

type placeView struct {
	summary.Place
	Address string
}

type patchView struct {
	query.DiffFile
	More int // lines
}

func patchAnchor(path string) string { return "patch-" + digest(path) }

func (s *site) review(ctx context.Context, commit *query.Commit, transcripts []transcriptView) (view reviewView, err error) {
	diff, err := s.query.CommitDiff(ctx, commit)
	if err != nil {
		return view, err
	}
	room := maxDiffLines
	for _, file := range diff.Files {
		patch, shown := newPatchView(file, min(room, maxFileLines))
		view.Files, room = append(view.Files, patch), room-shown
	}
	// The range of a merge is its whole branch, whose commits have their own pages.
	if !commit.ClaimsLines() || len(commit.Parents) > 1 {
		return view, nil
	}
	report, err := summary.Build(ctx, s.query, summary.Options{Base: strings.Join(commit.Parents, ""), Head: commit.ID, Level: notes.Full})
	if err != nil {
		return view, err
	}
	view.Tests = testsAfterLastEdit(transcripts)
	for _, finding := range report.Findings {
		if finding.Kind != summary.NoTestRun || view.Tests == nil {
			view.Findings = append(view.Findings, s.findingView(commit, finding))
		}
	}
	return view, nil
}

func (s *site) findingView(commit *query.Commit, finding summary.Finding) findingView {
	view := findingView{Title: finding.Kind.Title(), Command: testcommand.Gist(finding.Command), Quotes: finding.Quotes}
	for _, place := range finding.Places {
		address := "#" + patchAnchor(place.Path)
		if place.Line > 0 {
			address = cmp.Or(s.to.Blame(commit.ID, place.Path, place.Line), address)
		}
		view.Places = append(view.Places, placeView{place, address})
	}
	return view
}

// testsAfterLastEdit is nil if the call that made the edit was not shared.
func testsAfterLastEdit(transcripts []transcriptView) *testsView {
	var steps []provenance.Step
	wrote, anchors := map[*provenance.Call]bool{}, map[*provenance.Call]string{}
	for _, transcript := range transcripts {
		for _, step := range transcript.Steps {
			if step.Call != nil {
				steps, wrote[step.Call], anchors[step.Call] = append(steps, *step.Step.Step), len(step.Wrote) > 0, step.Anchor
			}
		}
	}
	slices.SortStableFunc(steps, provenance.CompareSteps)
	edit := len(steps) - 1
	for edit >= 0 && !wrote[steps[edit].Call] {
		edit--
	}
	if edit < 0 {
		return nil
	}
	about := func(run query.TestRun, verdict string) *testsView {
		return &testsView{verdict, run.Result == query.TestFailed, testcommand.Gist(run.Call.Target), anchors[run.Call]}
	}
	since := query.TestStateOf(steps[edit:])
	for _, run := range slices.Backward(since.Failing) {
		if run.Kind == testcommand.Tests {
			return about(run, "Tests ran after the last edit, and failed")
		}
	}
	switch last := since.Last(); {
	case last == nil:
		return &testsView{Verdict: "No test run is recorded after the last edit"}
	case last.Result == query.TestPassed:
		return about(*last, "Tests ran after the last edit, and this run passed")
	default:
		return about(*last, "Tests ran after the last edit, but the result is not recorded")
	}
}

// newPatchView takes at most room lines, and says how many it took.
func newPatchView(file query.DiffFile, room int) (view patchView, shown int) {
	view.File = file.File
	for _, hunk := range file.Hunks {
		taken := min(len(hunk.Lines), room-shown)
		shown, view.More = shown+taken, view.More+len(hunk.Lines)-taken
		if hunk.Lines = hunk.Lines[:taken]; taken > 0 {
			view.Hunks = append(view.Hunks, hunk)
		}
	}
	return view, shown
}

func lineKind(line string) string {
	switch {
	case strings.HasPrefix(line, "+"):
		return "added"
	case strings.HasPrefix(line, "-"):
		return "removed"
	}
	return ""
}

// originOfReason is empty for a line that has no reason.
func originOfReason(reason *query.HunkReason) origin {
	switch {
	case reason == nil:
		return origin{}
	case reason.Respaced:
		return origin{provenance.Other, "·", "white space only", "Whoever wrote the older line is still its author."}
	}
	return originOf(reason.Origin)
}

// stepAnchor is empty if the call was not shared.
func stepAnchor(reason *query.HunkReason) string {
	if reason.Commit == nil || !reason.Origin.Credited() {
		return ""
	}
	session, _ := reason.Commit.Session(reason.Source)
	shared := slices.ContainsFunc(session.Steps, func(step provenance.Step) bool { return step.ID == reason.Call })
	return when(shared, callAnchor(reason.Session, reason.Call))
}

func promptAnchor(session string, request query.Request) string {
	return when(request.Prompt != "", callAnchor(session, request.Prompt))
}
