package render

import (
	"fmt"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/query/search"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

// Search writes each hit: where it is, and the text that matches.
func (p Page) Search(result *search.Result) {
	if len(result.Hits) == 0 {
		return
	}
	for _, hit := range result.Hits {
		p.hitHead(hit)
		p.snippet(hit.Snippet)
		p.line()
	}
	best := result.Hits[0]
	next := "ctx show " + git.Short(best.Commit.ID)
	if best.Step > 0 {
		next += fmt.Sprintf(" --step %d", best.Step)
	}
	if next += " opens the first"; result.More {
		next += "; -n NUMBER lists more"
	}
	p.line(p.paint(terminal.Dim, next))
}

func (p Page) hitHead(hit search.Hit) {
	id, kind, style := git.Short(hit.Commit.ID), string(hit.Kind), terminal.Cyan
	if hit.Step > 0 {
		kind = fmt.Sprintf("step %d, %s", hit.Step, kind)
	}
	if hit.Kind == search.Error {
		style = terminal.Red
	}
	facts := fit(hit.Agent, maxAuthor) + " " + hit.Time.In(hit.Commit.Author.When.Location()).Format(time.DateOnly)
	if hit.Unreachable {
		facts += " (on no branch)"
	}
	subject := fit(hit.Commit.Subject(), max(p.width()-terminal.Width(id+kind+facts)-5, 0))
	p.line(p.paint(terminal.Yellow, id), " ", p.paint(style, kind), "  ", p.paint(terminal.Dim, facts), "  ", subject)
}

// snippet wraps the text first and then paints it, since colour takes no room.
func (p Page) snippet(snippet search.Snippet) {
	var text string
	var matched []bool // for each byte of text
	for _, span := range snippet {
		for text += terminal.Escape(span.Text); len(matched) < len(text); {
			matched = append(matched, span.Match)
		}
	}
	at := 0
	for _, line := range terminal.Wrap(text, min(p.width(), proseWidth)-len(indent)) {
		line = strings.TrimSpace(line)
		at += max(strings.Index(text[at:], line), 0)
		parts := []string{indent}
		for end := min(at+len(line), len(text)); at < end; {
			start, style := at, terminal.Style("")
			for at < end && matched[at] == matched[start] {
				at++
			}
			if matched[start] {
				style = terminal.Bold + ";" + terminal.Green
			}
			parts = append(parts, p.paint(style, text[start:at]))
		}
		p.line(parts...)
	}
}
