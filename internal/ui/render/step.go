package render

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/system/wording"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

// Step writes one of the steps of a show in full.
func (p Page) Step(show *query.Show, step query.Step) {
	title := fmt.Sprintf("Step %d of %d", step.Number, show.Len())
	outcome, style := outcomeOf(step)
	p.line(p.paint(terminal.Bold, title+"  "+fit(kindOf(step), p.width()-len(title)-len(outcome)-4)), "  ", p.paint(style, outcome))
	p.line(p.paint(terminal.Dim, fit(circumstances(show, step), p.width())))
	paragraph := func(text string) {
		if text != "" {
			p.line()
			p.prose(indent, text, 0)
		}
	}
	call := step.Call
	if paragraph(step.Text); call == nil {
		return
	}
	if paragraph(call.Target); call.Output != "" || call.ExitCode != 0 {
		title, detail := "Output", ""
		if step.Failed() {
			title = "Error"
		}
		if call.ExitCode != 0 {
			detail = "exit code " + strconv.Itoa(call.ExitCode)
		}
		p.heading(title, detail)
		p.prose(indent, wording.Untagged(call.Output), 0)
	}
	for _, excerpt := range call.Excerpts {
		p.heading("Tried", excerpt.Path)
		p.prose(indent, excerpt.Text, 0)
	}
	for _, written := range step.Wrote {
		p.heading("Committed", written.Path+" in "+git.Short(written.Commit))
		p.codeLines(written.Lines, 0)
		if written.Removed > 0 {
			p.line(indent, p.paint(terminal.Red, wording.Count(written.Removed, "line")+" removed"))
		}
	}
}

// circumstances says when a step happened, in the committer's time zone, and who took it.
func circumstances(show *query.Show, step query.Step) string {
	var facts []string
	if when := step.Time; !when.IsZero() {
		if when = when.Local(); len(show.Commits) > 0 {
			when = when.In(show.Commits[0].Author.When.Location())
		}
		facts = append(facts, when.Format("2006-01-02 15:04:05 -0700"))
	}
	if step.Call != nil && step.Call.Ended.After(step.Time) && !step.Time.IsZero() {
		facts = append(facts, "took "+duration(step.Call.Ended.Sub(step.Time)))
	}
	if step.Model != "" {
		facts = append(facts, step.Model)
	}
	if step.Thread != "" {
		facts = append(facts, "subagent "+step.Thread)
	}
	return strings.Join(facts, ", ")
}

// codeLines writes numbered lines of a file, and marks the one numbered focus.
func (p Page) codeLines(lines []query.Line, focus int) {
	if len(lines) == 0 {
		return
	}
	digits := len(strconv.Itoa(lines[len(lines)-1].Number))
	for i, line := range lines {
		if i > 0 && line.Number > lines[i-1].Number+1 {
			p.line(indent, p.paint(terminal.Dim, fmt.Sprintf("%*s", digits, ":")))
		}
		mark, sign, style := indent, "+", terminal.Green
		if line.Number == focus {
			mark = "  > "
		}
		if line.Origin == provenance.Edited {
			sign, style = "~", originStyle(line.Origin)
		}
		gutter := fmt.Sprintf("%*d %s ", digits, line.Number, sign)
		for _, part := range terminal.Wrap(code(line.Text), p.width()-len(mark)-len(gutter)) {
			p.line(mark, p.paint(terminal.Dim, gutter), p.paint(style, part))
			mark, gutter = indent, terminal.Pad("", len(gutter))
		}
	}
}

// A Caption is the words for a step, for a front end with a layout of its own.
// They are not escaped.
type Caption struct {
	Label, Gist, Outcome, Output, Circumstances string
}

// NewCaption returns the words that the terminal has for a step of a show.
func NewCaption(show *query.Show, step query.Step) Caption {
	outcome, _ := outcomeOf(step)
	caption := Caption{Label: kindOf(step), Gist: gist(step), Outcome: outcome, Circumstances: circumstances(show, step)}
	if step.Call != nil {
		caption.Output = wording.Untagged(step.Call.Output)
	}
	return caption
}
