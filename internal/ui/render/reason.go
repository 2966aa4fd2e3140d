package render

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/git-ctx/ctx/internal/intent"
	"github.com/git-ctx/ctx/internal/intent/prose"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/system/wording"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

// Repeats reports whether the quotes begin with the task's own words.
func Repeats(quotes []query.Quote, task string) bool {
	const enough = 4 // words
	task, _, _ = strings.Cut(task, " → ")
	words := prose.Words(strings.ToLower(task))
	start := strings.Join(words[:min(len(words), enough)], " ")
	return slices.ContainsFunc(quotes, func(quote query.Quote) bool {
		return quote.Role != intent.RolePlan && strings.Contains(strings.Join(prose.Words(strings.ToLower(prose.Plain(quote.Text))), " "), start)
	})
}

// reason writes the task and the quotes, and reports whether there were any.
func (p Page) reason(story query.Story, quotes []query.Quote) bool {
	if story.Task != "" && !Repeats(quotes, story.Task) {
		p.field("Task", terminal.Bold, story.Task)
	}
	for _, quote := range quotes {
		p.field(quote.Role.Label(), "", fmt.Sprintf("%s (step %d)", prose.Flowing(quote.Text), quote.Step.Number))
	}
	return story.Task != "" || len(quotes) > 0
}

// Reasons writes each request with the lines that it wrote.
func (p Page) Reasons(reasons *query.Reasons) {
	p.line(p.paint(terminal.Bold, terminal.OneLine(reasons.Path)), "  ",
		p.paint(terminal.Dim, wording.Count(reasons.Lines, "line")+", "+wording.Count(len(reasons.Requests), "request")))
	for _, request := range reasons.Requests {
		p.line()
		p.field("Lines", terminal.Cyan, spans(request.Spans)+", by "+agentAndModels(request.Source.Agent, request.Source.Model))
		p.reason(request.Story, slices.DeleteFunc(slices.Clone(request.Reason), func(quote query.Quote) bool {
			return quote.Role == intent.RoleReported || quote.Role == intent.RoleSaid
		}))
		p.commitFields(request.Commits)
	}
	if len(reasons.Unexplained) > 0 {
		p.line()
		p.field("Lines", terminal.Dim, spans(reasons.Unexplained)+": unexplained")
	}
}

func spans(all []query.Span) string {
	const most = 12
	var texts []string
	for _, span := range all[:min(len(all), most)] {
		text := strconv.Itoa(span.From)
		if span.To > span.From {
			text += "-" + strconv.Itoa(span.To)
		}
		texts = append(texts, text)
	}
	if len(all) > most {
		return strings.Join(texts, ", ") + " and " + wording.Count(len(all)-most, "more place")
	}
	return strings.Join(texts, ", ")
}

// Replaced writes the requests behind the lines that a commit removed or changed.
func (p Page) Replaced(replaced *query.Replaced) {
	p.commitField("Commit", replaced.Commit)
	for _, file := range replaced.Files {
		which := wording.Count(file.Lines, "line") + " removed or changed"
		if file.Beside {
			which = "the lines beside those that it adds"
		}
		p.heading(fitPath(file.Path, p.width()/2), which)
		for _, request := range file.Requests {
			p.field("Lines", terminal.Cyan, spans(request.Spans)+", by "+agentAndModels(request.Source.Agent, request.Source.Model))
			p.reason(request.Story, request.Reason)
			p.commitField("Written", request.Source.Written.Commit)
		}
		if len(file.Unexplained) > 0 {
			p.field("Lines", terminal.Dim, spans(file.Unexplained)+": unexplained")
		}
	}
	if replaced.More > 0 {
		p.more("", replaced.More, "file")
	}
}
