package render

import (
	"fmt"
	"strings"

	"github.com/git-ctx/ctx/internal/query/brief"
	"github.com/git-ctx/ctx/internal/system/wording"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

var briefTitles = map[brief.Kind]string{
	brief.Goal: "What the work was for", brief.Constraint: "The person's constraints and answers", brief.Dropped: "Tried and dropped",
	brief.Open: "Left open", brief.Failing: "Failing when last run", brief.Passing: "Passed when last run", brief.Report: "Last report",
}

func briefBasis(b *brief.Brief) string {
	text := "from " + wording.Count(b.Commits, "commit")
	if b.Unnoted > 0 {
		text += fmt.Sprintf(", %d with no note", b.Unnoted)
	}
	if b.AfterReport > 0 {
		text += fmt.Sprintf(", %d after the last report", b.AfterReport)
	}
	return text
}

func briefLeftOut(b *brief.Brief) string {
	return wording.Count(b.LeftOut, "more item") + " with a larger --size"
}

// Brief writes each section that has items.
func (p Page) Brief(b *brief.Brief) {
	p.line(p.paint(terminal.Bold, fit(b.Subject, p.width()/2)), "  ", p.paint(terminal.Dim, briefBasis(b)))
	for i, item := range b.Items {
		if i == 0 || b.Items[i-1].Kind != item.Kind {
			p.heading(briefTitles[item.Kind], "")
		}
		mark := "- "
		for _, line := range terminal.Wrap(terminal.OneLine(item.Text), min(p.width(), proseWidth)-len(mark)) {
			p.line(mark, line)
			mark = "  "
		}
		p.line("  ", p.paint(terminal.Dim, item.Command))
	}
	if b.LeftOut > 0 {
		p.line()
		p.line(p.paint(terminal.Dim, briefLeftOut(b)))
	}
}

// BriefMarkdown writes the same with stored text as code, in which no page finds a link, a mention or a tag.
func (p Page) BriefMarkdown(b *brief.Brief) {
	p.line("# Brief: ", codeSpan(b.Subject))
	p.line()
	p.line("Quoted ", briefBasis(b), ".")
	for i, item := range b.Items {
		if i == 0 || b.Items[i-1].Kind != item.Kind {
			p.Printf("\n## %s\n\n", briefTitles[item.Kind])
		}
		p.line("- ", codeSpan(item.Text), " (`", item.Command, "`)")
	}
	if b.LeftOut > 0 {
		p.Printf("\n%s.\n", briefLeftOut(b))
	}
}

// codeSpan drops backticks, since a very long run of them would end the span.
func codeSpan(text string) string {
	return "`" + strings.ReplaceAll(terminal.OneLine(text), "`", "'") + "`"
}

// Fitted draws as much of a brief as takes size bytes, colour aside.
func (p Page) Fitted(whole *brief.Brief, size int, draw func(Page, *brief.Brief)) {
	draw(p, whole.Fit(size, func(b *brief.Brief) int {
		var text strings.Builder
		draw(Page{Out: &text, Columns: p.Columns}, b)
		return text.Len()
	}))
}
