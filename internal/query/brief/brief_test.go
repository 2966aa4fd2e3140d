package brief

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
)

// branch makes a commit of each script: its subject, and then steps as "kind text".
// "edit 5" writes five lines that last, and "undone 5" five that do not.
func branch(scripts ...[]string) *Brief {
	var shows []*query.Show
	left := query.Changes{}
	for n, script := range scripts {
		commit := &query.Commit{Commit: git.Commit{ID: strings.Repeat(fmt.Sprint(n), 40), Message: script[0]}}
		transcript := query.Transcript{Session: provenance.Session{ID: "s"}}
		for i, line := range script[1:] {
			kind, text, _ := strings.Cut(line, " ")
			step := provenance.Step{ID: line, Kind: provenance.StepKind(kind), Text: text}
			switch kind {
			case "run":
				step.Kind, step.Call = provenance.ToolCall, &provenance.Call{Action: provenance.ActionCommand, Target: text, Outcome: provenance.Succeeded}
			case "edit", "undone":
				count := 0
				_, _ = fmt.Sscan(text, &count)
				step.ID, step.Kind, step.Call = fmt.Sprint(n, "/", i), provenance.ToolCall, &provenance.Call{Action: provenance.ActionEdit, Target: "a.py"}
				file := query.File{Path: "a.py", Added: slices.Repeat([]query.Line{{Text: "x", Source: provenance.Source{Origin: provenance.Agent, Session: "s", Call: step.ID}}}, count)}
				if commit.Files = append(commit.Files, file); kind == "edit" {
					left.AddFile(file)
				}
			}
			transcript.Session.Steps, transcript.Steps = append(transcript.Session.Steps, step), append(transcript.Steps, query.Step{Step: &step, Number: i + 1})
		}
		shows = append(shows, &query.Show{Commits: []*query.Commit{commit}, Transcripts: []query.Transcript{transcript}})
	}
	return gather("branch", shows, left, true)
}

func expect(t *testing.T, b *Brief, want ...string) {
	t.Helper()
	var got []string
	for _, item := range b.Items {
		got = append(got, string(item.Kind)+": "+item.Text)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestARequestThatSpansCommitsIsOneGoalAndIsNotDropped(t *testing.T) {
	expect(t, branch(
		[]string{"One", "prompt Port the importers", "undone 20"},
		[]string{"Two", "prompt Port the importers", "edit 20", "message I'll port the rates importer.", "edit 5"},
		[]string{"Port the stock importer", "prompt Port the importers", "message I'll port the stock importer.", "edit 20"},
	), "goal: Port the importers")
}

func TestABriefSaysWhereTheWorkStands(t *testing.T) {
	b := branch(
		[]string{"Tax", "prompt Add the tax table", "edit 20", "tasks - [ ] Migrate old invoices\n- [ ] Announce the rates", "closing The table is in."},
		[]string{"Migrate the old invoices", "prompt /commit", "edit 1", "run pytest", "closing Committed and pushed."},
	)
	expect(t, b, "goal: Add the tax table", "open: Announce the rates", "passing: pytest", "report: The table is in.")
	if b.AfterReport != 1 {
		t.Errorf("%d commits after the report", b.AfterReport)
	}
}

func TestMinorItemsAppearOnlyIfEverythingFits(t *testing.T) {
	b := branch(
		[]string{"Tax", "prompt Add the tax table", "tasks - [ ] Draft a schema", "edit 500", "prompt Rename one column", "edit 2"},
		[]string{"Books", "prompt Exempt books", "edit 50"},
	)
	count := func(b *Brief) int { return 1000 * len(b.Items) }
	expect(t, b.Fit(4000, count), "goal: Add the tax table", "goal: Rename one column", "goal: Exempt books", "open: Draft a schema")
	expect(t, b.Fit(3000, count), "goal: Add the tax table", "goal: Exempt books")
}
