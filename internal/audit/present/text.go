package present

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/audit"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

// A Screen draws text. Errors are left to the writer's final flush.
type Screen struct {
	Out     io.Writer // a buffer that keeps its first error
	Colour  terminal.Colour
	Columns int // 0 if the output is no terminal
}

// line writes one line, whatever is in its arguments.
func (s Screen) line(style terminal.Style, format string, args ...any) {
	text := terminal.Escape(strings.ReplaceAll(fmt.Sprintf(format, args...), "\n", " "))
	_, _ = io.WriteString(s.Out, s.Colour.Paint(style, strings.TrimRight(text, " "))+"\n")
}

func (s Screen) blank() { s.line("", "") }

// fit cuts a line's free text to what the terminal has left for it.
func (s Screen) fit(text string, used int) string {
	if s.Columns == 0 {
		return text
	}
	return terminal.Truncate(terminal.OneLine(text), max(s.Columns-used, len(terminal.Ellipsis)))
}

// Report draws an audit on about one screen.
func (s Screen) Report(r *audit.Report) {
	if r.Sessions == 0 {
		s.line("", "No sessions.")
		s.skipped(r.Skipped)
		return
	}
	s.line(terminal.Bold, "%s, %s, %s failed (%s)  %s", counted(int64(r.Sessions), "session"), counted(r.ToolCalls, "tool call"),
		number(r.Errors.Total), percent(share(r.Errors.Total, r.ToolCalls)), dates(r.Days))
	s.blank()
	s.findings(r.Findings)
	s.blank()
	s.totals(r)
	s.skipped(r.Skipped)
}

func (s Screen) findings(findings []audit.Finding) {
	if len(findings) == 0 {
		s.line("", "Nothing to fix.")
	}
	titles, extents := 0, 0
	for _, f := range findings {
		titles, extents = max(titles, terminal.Width(title(f))), max(extents, len(extent(f)))
	}
	for i, f := range findings {
		if s.Columns > 0 && s.Columns < titles+extents+len("10. "+"    "+"down from 10.0% to 10.0%") {
			titles, extents = 0, 0
		}
		s.line(verdictStyle(f.Trend.Verdict), "%2d. %s  %-*s  %s", i+1, terminal.Pad(title(f), titles), extents, extent(f), trend(f.Trend))
		show := "    ctx show " + shortID(f.Examples[0].Session) + "  "
		s.line(terminal.Dim, "%s%s", show, s.fit(details(f), len(show)))
	}
}

func verdictStyle(verdict audit.Verdict) terminal.Style {
	return map[audit.Verdict]terminal.Style{audit.Rose: terminal.Red, audit.Fell: terminal.Green}[verdict]
}

func (s Screen) totals(f *audit.Report) {
	const shown = 3
	row := func(label string, parts ...string) {
		if len(parts) > 0 {
			s.line("", "%-10s%s", label, s.fit(strings.Join(parts, ", "), 10))
		}
	}
	var models, tools, top []string
	for _, model := range f.Models[:min(shown, len(f.Models))] {
		models = append(models, cmp.Or(model.Model, "unknown")+" "+number(model.Tokens.Total()))
	}
	for _, tool := range f.Tools[:min(shown, len(f.Tools))] {
		if tool.Timed > 0 {
			tools = append(tools, fmt.Sprintf("%s %s (mean %s)", tool.Tool, duration(tool.TotalMS), mean(tool)))
		}
	}
	for _, session := range f.Concentration.Top[:min(shown, len(f.Concentration.Top))] {
		top = append(top, shortID(session.Session))
	}
	t := f.Tokens
	row("Tokens", number(t.Input)+" input", number(t.Output)+" output", number(t.CacheRead)+" cache read", number(t.CacheWrite)+" cache write")
	row("Cost", f.Cost.String())
	for _, remark := range f.Cost.Remarks(terminal.OneLine) {
		s.line(terminal.Dim, "%-10s%s", "", remark)
	}
	row("Models", models...)
	if c := f.Concentration; c.Sessions > 0 {
		row("Top 1%", fmt.Sprintf("%s of tokens in %s: %s", percent(c.Share), counted(int64(c.Sessions), "session"), strings.Join(top, " ")))
	}
	row("Per line", perLine(f.Committed))
	row("Slowest", tools...)
}

func perLine(c audit.CommittedFigures) string {
	if c.Lines == 0 {
		return "no committed lines are recorded; ctx backfill finds them"
	}
	return fmt.Sprintf("%s tokens per committed line (%s from %s)",
		rounded(c.TokensPerLine), counted(c.Lines, "line"), counted(int64(c.Sessions), "session"))
}

func rounded(value float64) string { return number(int64(math.Round(value))) }

func (s Screen) skipped(skipped audit.Skipped) {
	if text := Slimmed(skipped.Slimmed); text != "" {
		s.line(terminal.Dim, "The %s.", text)
	}
	if text := skips(skipped); text != "" {
		s.line(terminal.Yellow, "%s", text)
	}
	for _, problem := range skipped.Problems {
		s.line(terminal.Yellow, "  %s", problem)
	}
}

// Suggestions draws each change with its evidence.
func (s Screen) Suggestions(suggestions []audit.Suggestion) {
	if len(suggestions) == 0 {
		s.line("", "Nothing to suggest.")
		return
	}
	for i, suggestion := range suggestions {
		f := suggestion.Evidence
		s.line(terminal.Bold, "%d. %s: %s in %s", i+1, title(f), extent(f), counted(int64(f.Sessions), "session"))
		if text := details(f); text != "" {
			s.line(terminal.Dim, "   Mostly: %s", text)
		}
		for _, example := range f.Examples {
			s.line(terminal.Dim, "   ctx show %s  %s in %s", shortID(example.Session), number(example.Count), example.Project)
		}
		s.line("", "   %s %s:", instruction(suggestion), strings.Join(suggestion.Files, " and "))
		for _, text := range terminal.Wrap(terminal.OneLine(suggestion.Text), max(cmp.Or(s.Columns, math.MaxInt)-6, 20)) {
			s.line(terminal.Cyan, "     %s", text)
		}
		s.blank()
	}
	s.line("", "Nothing was changed. Commit a rule, and later run: ctx audit --compare COMMIT")
}

func instruction(s audit.Suggestion) string {
	if s.Action == "add" {
		return "Add to"
	}
	return "Check"
}

// Comparison draws rates before and after a moment.
func (s Screen) Comparison(c *audit.Comparison) {
	side := func(side audit.Side) string {
		return counted(int64(side.Sessions), "session") + ", " + counted(side.ToolCalls, "tool call")
	}
	s.line(terminal.Bold, "Before %s: %s. After: %s.", c.At.Format(time.RFC3339), side(c.Before), side(c.After))
	s.blank()
	verdicts := map[audit.Verdict]string{audit.Rose: "rose", audit.Fell: "fell", audit.Unclear: "no clear change", audit.TooFew: "too few to tell"}
	table := &audit.Table{Columns: []string{"", "before", "after", "verdict"}}
	for _, rate := range c.Rates {
		name := title(audit.Finding{Title: rate.Title, Tool: rate.Tool, Category: rate.Category})
		table.Rows = append(table.Rows, []any{name, sample(rate.Kind, rate.Before), sample(rate.Kind, rate.After), verdicts[rate.Verdict]})
	}
	s.Table(table)
	if c.TooSmall {
		s.blank()
		s.line(terminal.Yellow, "The sample is too small to tell: each side needs at least %d sessions.", audit.MinSessions)
	}
	s.skipped(c.Skipped)
}

func sample(kind audit.Kind, s audit.Sample) string {
	switch {
	case s.Of == 0:
		return "-"
	case kind == audit.TokensPerTurn || kind == audit.TokensPerLine:
		return rounded(s.Rate)
	}
	return fmt.Sprintf("%s (%s/%s)", percent(s.Rate), number(s.Count), number(s.Of))
}
