package render

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/intent"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/system/wording"
	"github.com/git-ctx/ctx/internal/testkit/seeded"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

// everywhere draws every view of a commit in which all text is the same.
func everywhere(page Page, text string) {
	source := provenance.Source{Origin: provenance.Edited, Agent: text, Session: text, Call: text, Model: text}
	commit := &query.Commit{Commit: git.Commit{ID: strings.Repeat("a", 40), Author: git.Signature{Name: text}, Message: text}}
	step := query.Step{
		Number: 1, Wrote: []query.Written{{Commit: commit.ID, Path: text, Lines: []query.Line{{Number: 1, Text: strings.ReplaceAll(text, "\n", "")}}}},
		Step: &provenance.Step{Kind: provenance.ToolCall, Time: time.Unix(1, 0), Thread: text, Model: text, Text: text, Call: &provenance.Call{
			Tool: text, Action: provenance.ActionEdit, Target: text, Outcome: provenance.Failed, Output: text, Excerpts: []provenance.Excerpt{{Path: text, Text: text}},
		}},
	}
	session := provenance.Session{Agent: text, ID: text, Title: text + "!", Omitted: []provenance.Omission{{Steps: 2, Reason: text}}}
	show := &query.Show{Target: "aaaaaaaa", Commits: []*query.Commit{commit}, Focus: 1}
	show.Transcripts = []query.Transcript{{Session: session, Task: text, Steps: []query.Step{step}}}
	page.Show(show)

	place := query.Place{Commit: commit, Path: text, Number: 1}
	line := query.BlameLine{Number: 1, Text: text, Source: source, Last: place, Written: place}
	page.Why(&query.Why{Path: "a.py", Line: line, Version: line, Changes: []query.LineChange{{Place: place}}, Show: show, Story: query.Story{
		Transcript: &show.Transcripts[0], Task: text, Reason: []query.Quote{{Role: intent.RoleAsked, Step: step, Text: text}},
		Failures: []query.Step{step}, Edit: &step, Test: &step,
	}})
	story := query.Story{Task: text, Reason: []query.Quote{{Role: intent.RolePlan, Step: step, Text: text}}}
	page.Reasons(&query.Reasons{Path: "a.py", Requests: []*query.RequestLines{{Commits: []*query.Commit{commit}, Source: line, Story: story}}})
	groups := []query.Group{{Name: text, Commits: 1}}
	entry := query.LogEntry{Commit: commit.Commit, Task: text, Sessions: []provenance.SessionName{{Agent: text}}}
	page.Log(&query.Log{Entries: []query.LogEntry{entry}, Agents: groups, Directories: groups})
}

func TestAnyTextIsEscapedAndFits(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"word ", strings.Repeat("long", 30), strings.Repeat("购物车，", 20), "\x1b[2J", "\r", "\n", "\t", "\u202e", "\xff"})
	seeded.Check(t, 60, func(t *rapid.T) {
		text, page := strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), ""), Page{Columns: rapid.SampledFrom([]int{80, 132}).Draw(t, "columns")}
		for _, line := range page.Lines(func(p Page) { everywhere(p, text) }) {
			if terminal.Escape(line) != line || terminal.Width(line) > page.Columns {
				t.Fatalf("%q is unsafe, or wider than %d", line, page.Columns)
			}
		}
	})
}

func TestALongWhyKeepsItsReasonAndFitsAScreen(t *testing.T) {
	failed := query.Step{Number: 1, Step: &provenance.Step{Kind: provenance.ToolCall, Call: &provenance.Call{
		Tool: "sh", Action: provenance.ActionCommand, Target: "pytest", Outcome: provenance.Failed, Output: "one\ntwo\nthree",
	}}}
	place := query.Place{Commit: &query.Commit{Commit: git.Commit{ID: strings.Repeat("a", 40)}}, Path: "a.py", Number: 1}
	line := query.BlameLine{Number: 1, Text: "tax()", Source: provenance.Source{Origin: provenance.Agent}, Last: place, Written: place}
	lines := Page{}.Lines(func(p Page) {
		p.Why(&query.Why{Path: "a.py", Line: line, Version: line, Show: &query.Show{}, Story: query.Story{
			Transcript: &query.Transcript{}, Reason: []query.Quote{{Role: intent.RoleAsked, Step: failed, Text: strings.Repeat("word ", 230) + "the end"}},
			Failures: []query.Step{failed, failed}, Edit: &failed, Test: &failed, Retest: &failed,
		}})
	})
	if text := strings.Join(lines, "\n"); len(lines) > 40 || !strings.Contains(text, "the end") || !strings.Contains(text, "Failed first") {
		t.Errorf("got %d lines:\n%s", len(lines), text)
	}
}

func TestARowKeepsWhatTellsCallsApart(t *testing.T) {
	call := &provenance.Call{Tool: "read_many_files", Action: provenance.ActionRead, Target: strings.Repeat("目录/", 20) + "cart.py", Outcome: provenance.Succeeded}
	row := Page{Columns: 44}.Row(Row{Step: &query.Step{Number: 1, Step: &provenance.Step{Call: call}}}, false)
	if want := "    1  read        .../目录/目录/cart.py  ok"; row != want {
		t.Errorf("got  %q\nwant %q", row, want)
	}
}

func TestTellingLinesKeepTheErrorAndTheVerdict(t *testing.T) {
	const result = "Traceback\nKeyError: 'x'\nmore\n-----\nand more\nRan 1 test\nFAILED"
	if got := tellingLines(result, true); !slices.Equal(got, []string{"KeyError: 'x'", "Ran 1 test", "FAILED"}) {
		t.Errorf("of a command: %q", got)
	}
	if got := tellingLines(result, false); !slices.Equal(got, []string{"Traceback", "KeyError: 'x'", "more"}) {
		t.Errorf("of another tool: %q", got)
	}
}

func TestNumber(t *testing.T) {
	for n, want := range map[int64]string{0: "0", 999: "999", 1000: "1,000", -123456: "-123,456", 1234567: "1,234,567"} {
		if got := wording.Number(n); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
