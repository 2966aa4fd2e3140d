package present

import (
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/audit"
	"github.com/git-ctx/ctx/internal/audit/failure"
	"github.com/git-ctx/ctx/internal/audit/remedy"
	"github.com/git-ctx/ctx/internal/provenance/cost"
)

func TestCSVHasNoFormulas(t *testing.T) {
	var out strings.Builder
	table := &audit.Table{Columns: []string{"=a", "b"}, Rows: [][]any{{"=1+1", int64(-1)}, {" @x", nil}, {"a;=cmd", 0.5}, {"a-b,\"c\"", "\t+1"}}}
	const want = "'=a,b\n'=1+1,-1\n\" '@x\",\na;'=cmd,0.5\n\"a-b,\"\"c\"\"\",\"\t'+1\"\n"
	if err := CSV(&out, table); err != nil || out.String() != want {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

func TestTextFromLogsStaysText(t *testing.T) {
	const hostile = "\x1b[2J<script>\"\nforged"
	examples := []audit.Example{{Session: hostile, Project: hostile, Count: 1}}
	report := &audit.Report{
		Figures: audit.Figures{
			Sessions: 1, Agents: []audit.AgentFigures{{Agent: hostile}}, Days: []audit.DayFigures{{Date: "2026-03-02"}},
			Models: []audit.ModelFigures{{Model: hostile, Tokens: cost.Tokens{Input: 1}}}, Tools: []audit.ToolFigures{{Tool: hostile, Timed: 1, TotalMS: 1}},
			Concentration: audit.Concentration{Sessions: 1, Top: examples},
		},
		Findings: []audit.Finding{{Title: hostile, Tool: hostile, Targets: []audit.Count{{Value: hostile}}, Examples: examples, Repeats: []remedy.Repeat{{Error: hostile, Instead: hostile}}}},
		Skipped:  audit.Skipped{Problems: []string{hostile}},
	}
	var text, page strings.Builder
	screen := Screen{Out: &text}
	screen.Report(report)
	screen.Suggestions(audit.Suggest(report.Findings))
	screen.Table(&audit.Table{Columns: []string{hostile}, Rows: [][]any{{hostile}}})
	if strings.Contains(text.String(), "\x1b") || strings.Contains(text.String(), "\nforged") {
		t.Errorf("%q", text.String())
	}
	if err := HTML(&page, report); err != nil || strings.Contains(page.String(), "<script") || !strings.Contains(page.String(), "&lt;script") {
		t.Errorf("%v: %s", err, page.String())
	}
}

func TestFindingsAreToldInPlainWords(t *testing.T) {
	for _, category := range failure.Categories() {
		f := audit.Finding{
			Kind: audit.Failures, Title: "Bash failed: " + string(category), Tool: "Bash", Category: category, Count: 6,
			Causes: []audit.Count{{Value: string(failure.MissingProgram), Count: 6}}, Targets: []audit.Count{{Value: "python", Count: 6}},
			Examples: []audit.Example{{Session: "s"}}, Repeats: []remedy.Repeat{{Error: "not found", Instead: "python3"}},
		}
		var out strings.Builder
		screen, report := Screen{Out: &out}, &audit.Report{Figures: audit.Figures{Sessions: 1}, Findings: []audit.Finding{f}}
		screen.Report(report)
		screen.Suggestions(audit.Suggest(report.Findings))
		screen.Comparison(&audit.Comparison{Rates: []audit.RateChange{{Kind: f.Kind, Title: f.Title, Tool: f.Tool, Category: category}}})
		if text := out.String(); strings.Contains(text, "_") || strings.Count(text, "Bash ") < 3 || !strings.Contains(text, "a missing program (6); in python (6)") {
			t.Errorf("%s:\n%s", category, text)
		}
	}
}

func TestChartsKeepIdleDaysAndStayNarrow(t *testing.T) {
	for last, want := range map[string]int{"2026-01-10": 10, "2026-12-31": 73} {
		columns := charts([]audit.DayFigures{{Date: "2026-01-01", Tokens: 1}, {Date: last, Tokens: 4}})[1].Columns
		if len(columns) != want || columns[0].Percent != 25 || columns[want-1].Percent != 100 {
			t.Errorf("up to %s: %v", last, columns)
		}
	}
}
