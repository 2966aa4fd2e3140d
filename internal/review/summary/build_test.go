package summary

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/store/notes"
)

func TestShareCountsOnlyReviewedLinesOfTheNetDiff(t *testing.T) {
	s := newScenario(t)
	s.cfg.Ignore = config.Paths{"vendor/"}
	s.write("app.go", "aaaaaeco")
	s.write("scratch.go", "aaaaaaaa")
	for _, generated := range []string{"go.sum", "web/yarn.lock", "api/client.pb.go", "vendor/x.go"} {
		s.write(generated, "aaaaaaaa")
	}
	s.write("written.lock", "a")
	s.commit()
	s.Git("rm", "--quiet", "scratch.go")
	s.Write(".gitattributes", "*.pb.go linguist-generated\nwritten.lock -linguist-generated\n")
	s.CommitAll("By hand")
	s.Write("later.go", "package later\n")
	missing := s.CommitAll("Not shared\n\nAgent-Session: s9")
	s.CommitAll("Empty")

	report := s.build(notes.Full)
	if want := (Lines{Agent: 6, Edited: 1, Command: 1, Other: 1, Unrecorded: 3}); report.Lines != want || report.Share != 50 {
		t.Errorf("lines = %+v, share = %d", report.Lines, report.Share)
	}
	if report.Commits != 4 || report.Unrecorded != 2 || !cmp.Equal(report.MissingNotes, []string{missing}) {
		t.Errorf("%d commits, %d unrecorded, missing notes %v", report.Commits, report.Unrecorded, report.MissingNotes)
	}
	markdown := report.Markdown("", CommentSize)
	expectText(t, markdown, "**6 of 12 added lines**", "3 lines in 2 commits with no note", "| `go.sum` | _generated, not counted_ | 8 |", "ctx init --share")
	if strings.Contains(markdown, "| `scratch.go`") {
		t.Error("a file that the range added and removed has a row")
	}
}

func TestFindings(t *testing.T) {
	const ok, failed = provenance.Succeeded, provenance.Failed
	for name, test := range map[string]struct {
		play func(*scenario)
		want []Finding
	}{
		"tested work": {func(s *scenario) {
			s.write("a.go", "a")
			s.run("go test ./...", failed, "")
			s.run("go test ./...", ok, "")
			s.write("README.md", "a")
		}, []Finding{}},
		"no tests":   {func(s *scenario) { s.write("a.go", "a") }, []Finding{{NoTestRun, 0, []Place{}}}},
		"only prose": {func(s *scenario) { s.write("a.md", "a") }, []Finding{}},
		"a change after a failed run, in a later commit": {func(s *scenario) {
			s.write("a.go", "aa")
			s.write("b.go", "a")
			s.run("go test ./...", failed, "")
			s.commit()
			s.write("a.go", "a")
		}, []Finding{{LastTestFailed, 1, []Place{}}, {ChangedAfterTest, 1, []Place{{Path: "a.go", Line: 3, Count: 1}}}}},
		"a failure behind a pipe": {func(s *scenario) {
			s.write("a.go", "a")
			s.run("pytest | tail", ok, "1 failed in 0.03s")
		}, []Finding{{LastTestFailed, 1, []Place{}}}},
		"a failure that another session mended": {func(s *scenario) {
			s.write("a.go", "a")
			s.run("pytest", failed, "")
			s.as("s2").write("b.go", "a")
			s.run("pytest", ok, "")
		}, []Finding{}},
		"edits that were replaced, and edits that all stand": {func(s *scenario) {
			for range 4 {
				s.edit("a.go", ok)
				s.write("b.go", "a")
				s.write("b.go", "a")
			}
			s.write("a.go", "a")
			s.run("pytest", ok, "")
		}, []Finding{{ManyAttempts, 0, []Place{{Path: "a.go", Count: 5, Replaced: 4}}}}},
		"attempts and edits": {func(s *scenario) {
			s.edit("a.go", failed)
			s.edit("a.go", failed)
			s.edit("b.go", failed)
			s.write("a.go", "a")
			s.write("b.go", "aee")
			s.run("pytest", ok, "")
		}, []Finding{{ManyAttempts, 0, []Place{{Path: "a.go", Count: 3, Failed: 2}}}, {EditedAfterwards, 0, []Place{{Path: "b.go", Line: 2, Count: 2}}}}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScenario(t)
			test.play(s)
			s.commit()
			if diff := cmp.Diff(test.want, s.build(notes.Full).Findings); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestTasksAreInThePersonsOwnWords(t *testing.T) {
	s := newScenario(t)
	s.prompt("What does the cart module do, roughly speaking?")
	s.report("It sums prices.")
	s.prompt("/model opus")
	s.prompt("Add coupons to the cart, with an expiry date for each")
	s.report("Shall I store them in the database?")
	s.prompt("Yes, go ahead!")
	s.write("coupon.go", "aaa")
	s.report("Added coupons.")
	s.prompt("commit it")
	s.report("Committed.")
	s.commit()
	s.prompt("How could we round the totals?")
	s.prompt("use the second way")
	s.write("round.go", "a")
	s.prompt("Open a draft pull request")
	s.run("git push origin HEAD", provenance.Succeeded, "")
	s.prompt("Address the review")
	s.write("round.go", "aa")
	s.commit()

	want := []string{"Add coupons to the cart, with an expiry date for each|Added coupons.|3", "How could we round the totals?||1", "Address the review||2"}
	var got []string
	for _, task := range s.build(notes.Full).Sessions[0].Tasks {
		got = append(got, fmt.Sprintf("%s|%s|%d", task.Asked, task.Reported, task.Lines))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestLevelsWithholdProse(t *testing.T) {
	s := newScenario(t)
	s.sessions[0].Title = "SPOKEN title"
	s.prompt("SPOKEN request")
	s.write("a.go", "a")
	s.run("pytest RUN", provenance.Failed, "RUN output")
	s.report("SPOKEN answer")
	s.commit()
	for level, want := range map[notes.Level][2]bool{notes.Lines: {false, false}, notes.Prompts: {true, false}, notes.Full: {true, true}} {
		report := s.build(level)
		data, _ := json.Marshal(report)
		for _, text := range []string{string(data), report.Markdown("", CommentSize)} {
			if got := [2]bool{strings.Contains(text, "SPOKEN"), strings.Contains(text, "RUN")}; got != want {
				t.Errorf("at %s, prompts and steps show as %v:\n%s", level, got, text)
			}
			expectText(t, text, "some-model")
		}
		if level != notes.Full && len(report.Findings) > 0 {
			t.Errorf("at %s, findings without evidence: %v", level, report.Findings)
		}
	}
}
