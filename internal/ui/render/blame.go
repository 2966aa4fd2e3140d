package render

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

// The widest that these columns get.
const (
	maxAuthor = 14
	maxAgent  = 14
	maxPath   = 24
	maxTask   = 28
)

// BlameLayout chooses the columns of a blame.
type BlameLayout struct {
	Brief      bool // no author and date
	Tasks      bool // each line's task in their place
	LongIDs    bool
	Email      bool
	ShowPath   bool // also where no line comes from another file
	ShowNumber bool // the line's number in its commit
	Date       DateFormat
}

// Blame writes a line for each line of a file, in git blame's layout with the
// origin added.
func (p Page) Blame(blame *query.Blame, layout BlameLayout) {
	if len(blame.Lines) == 0 {
		return
	}
	layout.ShowPath = layout.ShowPath || slices.ContainsFunc(blame.Lines, func(l query.BlameLine) bool { return l.Last.Path != blame.Path })
	// Lines come in runs, so each gutter is made once.
	gutters, lines := map[gutterKey]*gutter{}, make([]*gutter, len(blame.Lines))
	var widths gutterWidths
	for i, line := range blame.Lines {
		key := gutterKey{line.Last.Commit, line.Written.Commit, line.Last.Path, line.Source, line.Older}
		if gutters[key] == nil {
			gutters[key] = newGutter(line, layout)
			widths.include(gutters[key])
		}
		lines[i] = gutters[key]
		if layout.ShowNumber {
			widths.number = max(widths.number, len(strconv.Itoa(line.Last.Number)))
		}
	}
	for _, g := range gutters {
		g.head, g.text = p.gutterText(g, widths)
	}
	digits := len(strconv.Itoa(blame.Lines[len(blame.Lines)-1].Number))
	for i, line := range blame.Lines {
		head := lines[i].head
		if layout.ShowNumber {
			head += fmt.Sprintf("%*d ", widths.number, line.Last.Number)
		}
		_, _ = fmt.Fprintf(p.Out, "%s%s %*d) %s\n", head, lines[i].text, digits, line.Number, code(line.Text))
	}
}

type gutterKey struct {
	last, written *query.Commit
	path          string
	source        provenance.Source
	older         bool
}

type gutter struct {
	id, path, who, date, origin string
	style                       terminal.Style
	head, text                  string // before the number that the line had, and after it
}

type gutterWidths struct{ path, number, who, date, origin int }

func (w *gutterWidths) include(g *gutter) {
	w.path, w.who, w.origin = max(w.path, terminal.Width(g.path)), max(w.who, terminal.Width(g.who)), max(w.origin, terminal.Width(g.origin))
	w.date = max(w.date, len(g.date))
}

func newGutter(line query.BlameLine, layout BlameLayout) *gutter {
	commit := line.Last.Commit
	g := &gutter{id: git.Short(commit.ID), origin: originMark(line), style: originStyle(line.Origin)}
	if layout.LongIDs {
		g.id = commit.ID
	}
	if line.Boundary {
		g.id = "^" + g.id[:len(g.id)-1]
	}
	if layout.ShowPath {
		g.path = fitPath(line.Last.Path, maxPath)
	}
	switch {
	case layout.Tasks:
		g.who = fit(line.Task(), maxTask)
	case layout.Brief:
	case commit.IsWorkTree():
		g.who = "You"
	case layout.Email:
		g.who, g.date = terminal.OneLine("<"+commit.Author.Email+">"), layout.Date.write(commit.Author.When)
	default:
		g.who, g.date = fit(commit.Author.Name, maxAuthor), layout.Date.write(commit.Author.When)
	}
	return g
}

func (p Page) gutterText(g *gutter, widths gutterWidths) (head, text string) {
	column := func(text string, width int) string {
		if width == 0 {
			return ""
		}
		return terminal.Pad(text, width+1)
	}
	return p.paint(terminal.Yellow, g.id) + " " + column(g.path, widths.path), "(" + column(g.who, widths.who) +
		p.paint(terminal.Dim, column(g.date, widths.date)) + p.paint(g.style, terminal.Pad(g.origin, widths.origin))
}

// originMark says in a few escaped words what produced a line.
func originMark(line query.BlameLine) string {
	commit := line.Written.Commit
	switch {
	case line.Origin.Credited():
		return string(line.Origin) + " " + fit(line.Agent, maxAgent)
	case commit.IsWorkTree():
		return "[not committed]"
	case line.Older:
		return "[older]"
	case commit.Note == nil:
		return "[" + noTranscript + "]"
	case commit.Link == query.LinkGuess:
		return "[transcript?]"
	case !commit.ClaimsLines() && len(commit.Sessions()) > 0:
		return "[transcript]"
	}
	return unexplained
}

// BlameSummary writes the task behind each commit of a blame, and the totals.
func (p Page) BlameSummary(blame *query.Blame) {
	if len(blame.Lines) == 0 {
		return
	}
	p.line()
	for _, commit := range blame.Commits() {
		for _, session := range commit.Sessions() {
			id, name := git.Short(commit.ID), fit(agent.DisplayName(session.Agent), 2*maxAgent)
			p.line(p.paint(terminal.Yellow, id), " ", p.paint(terminal.Cyan, name), "  ", fit(commit.TaskOf(session), p.width()-len(id)-terminal.Width(name)-3))
		}
	}
	p.prose("", Share(blame.Tally()), 0)
}
