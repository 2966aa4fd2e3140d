package summary

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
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
	if want := (query.Tally{Agent: 6, Edited: 1, Command: 1, Other: 1, Unrecorded: 3}); report.Lines != want || report.Share != 50 {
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

func TestFilesSayWhatTheyWereChangedFor(t *testing.T) {
	s := newScenario(t)
	s.prompt("Add coupons to the cart, with an expiry date for each")
	s.write("cart.go", "aa")
	s.write("api/coupon.go", "a")
	s.report("Done.\n- `api/coupon.go` — rejects coupons that have expired")
	for _, name := range []string{"a.txt", "b.txt", "c.txt"} {
		s.Write(name, "by hand\n")
	}
	s.commit()
	expectText(t, s.build(notes.Full).Markdown("", CommentSize), "wrote at least 50%", "3 unexplained",
		"<sub>`Add coupons to the cart", "<sub>`rejects coupons that have expired`</sub>",
		"| _3 files with no recorded agent work_<br>`a.txt`, `b.txt` and 1 more |")
}

func TestIndentationAndLFSPointersStayOutOfTheShare(t *testing.T) {
	s := newScenario(t)
	s.Write("view.py", "first = render(1)\nsecond = render(2)\n")
	s.Git("branch", "--force", "main", s.CommitAll("View"))
	s.Write("view.py", "    first = render(1)\n    second = render(2)\n")
	s.Write("rates.csv", "version https://git-lfs.github.com/spec/v1\noid sha256:"+strings.Repeat("a", 64)+"\nsize 12\n")
	s.write("load.py", "aa")
	s.commit()
	if report := s.build(notes.Full); report.Lines != (query.Tally{Agent: 2}) {
		t.Errorf("lines = %+v", report.Lines)
	}
}

func TestAnotherCommitsSubjectDoesNotChooseATask(t *testing.T) {
	s := newScenario(t)
	s.prompt("Round the totals to whole cents.\n\nSome background follows here.\n\nExpired coupons at checkout are for another day.")
	s.write("a.go", "aaa")
	s.commit()
	s.prompt("Now the other thing that I mentioned")
	s.write("b.go", "aaa")
	s.commitAs("Reject expired coupons at checkout")
	if got := s.build(notes.Full).Sessions[0].Tasks[0].Task; !strings.HasPrefix(got, "Round the totals") {
		t.Errorf("got %q", got)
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
