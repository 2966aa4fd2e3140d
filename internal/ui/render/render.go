// Package render writes the results of commands as text, for a terminal or any other
// place that shows plain lines. It escapes everything that comes from a note or
// a commit, and indents it, so that stored text cannot pass for ctx's own.
package render

import (
	"cmp"
	"fmt"
	"io"
	"sort"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/system/wording"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

const (
	defaultWidth = 80
	minWidth     = 40
	proseWidth   = 100 // longer lines are hard to read
	labelWidth   = 10
	indent       = "    "
)

// A Page is where text goes. It leaves write errors to Out, which should be a
// buffer that keeps the first.
type Page struct {
	Out     io.Writer
	Colour  terminal.Colour
	Columns int // 0 stands for 80
}

func (p Page) width() int { return max(cmp.Or(p.Columns, defaultWidth), minWidth) }

// line writes text that is escaped already.
func (p Page) line(parts ...string) {
	_, _ = io.WriteString(p.Out, strings.TrimRight(strings.Join(parts, ""), " ")+"\n")
}

// Printf writes text that is escaped already, and leaves the ends of lines to the format.
func (p Page) Printf(format string, args ...any) { _, _ = fmt.Fprintf(p.Out, format, args...) }

func (p Page) paint(style terminal.Style, text string) string { return p.Colour.Paint(style, text) }

// heading starts a section.
func (p Page) heading(title, detail string) {
	p.line()
	p.line(p.paint(terminal.Bold, title), "  ", p.paint(terminal.Dim, fit(detail, p.width()-len(title)-2)))
}

// field writes a label, and wraps text in a column beside it.
func (p Page) field(label string, style terminal.Style, text string) {
	for _, line := range terminal.Wrap(terminal.OneLine(text), min(p.width(), proseWidth)-labelWidth) {
		p.line(p.paint(terminal.Dim, terminal.Pad(label, labelWidth)), p.paint(style, line))
		label = ""
	}
}

// prose wraps text behind a margin of spaces. Past limit lines, unless that is 0,
// it says how many more there are.
func (p Page) prose(margin, text string, limit int) {
	var lines []string
	for line := range strings.Lines(terminal.Escape(strings.Trim(text, "\r\n"))) {
		lines = append(lines, terminal.Wrap(strings.TrimSuffix(line, "\n"), min(p.width(), proseWidth)-len(margin))...)
	}
	for i, line := range lines {
		if limit > 0 && i == limit && len(lines) > limit+1 {
			p.more(margin, len(lines)-i, "line")
			return
		}
		p.line(margin, line)
	}
}

func (p Page) more(margin string, count int, noun string) {
	p.line(margin, p.paint(terminal.Dim, terminal.Ellipsis+" "+wording.Count(count, "more "+noun)))
}

// fit makes untrusted text one line of at most width columns.
func fit(text string, width int) string {
	// No more than this can show, and the text may be megabytes long.
	text = wording.Clip(text, 64*max(width, 1), terminal.Ellipsis)
	return terminal.Truncate(terminal.OneLine(text), width)
}

// fitPath is [fit] for a path, which loses its start and keeps its name.
func fitPath(path string, width int) string {
	const longest = 4096 // bytes; more is no path
	runes := []rune(terminal.OneLine(wording.Clip(path, longest, terminal.Ellipsis)))
	if terminal.Width(string(runes)) <= width {
		return string(runes)
	}
	start := sort.Search(len(runes), func(i int) bool { return terminal.Width(terminal.Ellipsis+string(runes[i:])) <= width })
	return terminal.Ellipsis + string(runes[start:])
}

// cell is [fit], padded to the width.
func cell(text string, width int) string { return terminal.Pad(fit(text, width), width) }

// code escapes a line of a file.
func code(text string) string { return terminal.Escape(strings.TrimSuffix(text, "\r")) }

// duration rounds to what a person cares about.
func duration(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < 2*time.Minute:
		return fmt.Sprintf("%.0f s", d.Seconds())
	case d < 2*time.Hour:
		return fmt.Sprintf("%.0f min", d.Minutes())
	}
	return fmt.Sprintf("%.0f h", d.Hours())
}

// commitField writes a commit's id, subject, author and date.
func (p Page) commitField(label string, commit *query.Commit) {
	if commit.IsWorkTree() {
		p.field(label, "", "not committed yet")
		return
	}
	id, by := git.Short(commit.ID), fmt.Sprintf(" (%s, %s)", fit(commit.Author.Name, maxAuthor), commit.Author.When.Format(time.DateOnly))
	subject := fit(commit.Subject(), p.width()-labelWidth-len(id)-1-terminal.Width(by))
	p.line(p.paint(terminal.Dim, terminal.Pad(label, labelWidth)), p.paint(terminal.Yellow, id), " ", subject, p.paint(terminal.Dim, by))
	if commit.Link == query.LinkGitAI {
		p.field("", terminal.Yellow, "The note is Git AI's, which has lines and no steps.")
	}
	if commit.Link == query.LinkGuess {
		p.field("", terminal.Yellow, "This link is a guess, by author and time: the commit that the transcript names is not in this history.")
	}
}

// commitFields writes commits under one label.
func (p Page) commitFields(commits []*query.Commit) {
	label := "Commit"
	for _, commit := range commits {
		p.commitField(label, commit)
		label = ""
	}
}

// The words for lines that no agent is credited with.
const (
	unexplained  = "unexplained"
	noTranscript = "no transcript"
)

// Share says how lines divide among the origins.
func Share(tally query.Tally) string {
	var parts []string
	for _, part := range []struct {
		count int
		words string
	}{
		{tally.Agent, fmt.Sprintf("agent (%d%%)", tally.Percent())}, {tally.Edited, "edited"}, {tally.Command, "command"},
		{tally.Other, unexplained}, {tally.Unrecorded, "unrecorded"},
	} {
		if part.count > 0 {
			parts = append(parts, wording.Number(part.count)+" "+part.words)
		}
	}
	return strings.TrimSuffix(wording.Count(tally.Total(), "line")+": "+strings.Join(parts, ", "), ": ")
}

func originStyle(origin provenance.Origin) terminal.Style {
	switch origin {
	case provenance.Agent:
		return terminal.Cyan
	case provenance.Edited:
		return terminal.Magenta
	case provenance.Command:
		return terminal.Blue
	case provenance.Unrecorded:
		return terminal.Dim
	}
	return ""
}
