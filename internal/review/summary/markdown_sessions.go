package summary

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/intent"
	"github.com/git-ctx/ctx/internal/intent/prose"
	"github.com/git-ctx/ctx/internal/provenance/cost"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/shell/testcommand"
	"github.com/git-ctx/ctx/internal/system/wording"
)

// openTasks is how many requests, and so sessions, show before anything is unfolded.
const openTasks = 3

// conversations tells what was asked and reported where the most lines came of it.
func (p page) conversations() string {
	sessions := slices.SortedStableFunc(slices.Values(p.Sessions), func(a, b Session) int { return b.Lines.Credited() - a.Lines.Credited() })
	sessions, smaller := sessions[:min(openTasks, len(sessions))], sessions[min(openTasks, len(sessions)):]
	var text strings.Builder
	spare, size := openTasks-len(sessions), briefQuote
	if p.hasOneTask() {
		size = fullQuote
	}
	for _, session := range sessions {
		tasks := largest(session.Tasks, 1+spare, func(t Task) int { return t.Lines })
		spare -= max(len(tasks)-1, 0)
		text.WriteString(paragraph(p.byline(session, len(session.Tasks)-len(tasks))))
		// An earlier report may tell of faults that later work mended.
		var lines []string
		for _, task := range tasks {
			lines = append(lines, asked(task, size)...)
		}
		text.WriteString(blockquote(append(lines, reported(session.Report, size)...)))
	}
	if len(smaller) > 0 {
		var agents []string
		for _, session := range smaller {
			agents = append(agents, session.Agent)
		}
		slices.Sort(agents)
		text.WriteString(paragraph(fmt.Sprintf("Folded below: %s of %s.", wording.Count(len(smaller), "smaller session"), some(slices.Compact(agents), 5, agentName))))
	}
	return text.String()
}

func (p page) hasOneTask() bool { return len(p.Sessions) == 1 && len(p.Sessions[0].Tasks) == 1 }

// largest returns the most items of the greatest size, in their own order.
func largest[T any](items []T, most int, size func(T) int) []T {
	order := make([]int, len(items))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return size(items[b]) - size(items[a]) })
	var chosen []T
	for _, i := range slices.Sorted(slices.Values(order[:min(most, len(order))])) {
		chosen = append(chosen, items[i])
	}
	return chosen
}

func (p page) byline(session Session, moreTasks int) string {
	parts := []string{fmt.Sprintf("**Session %d**", session.Number), agentName(session.Agent)}
	if len(session.Models) > 0 {
		parts[1] += " with " + some(session.Models, 2, func(model string) string { return code(model, 40) })
	}
	if session.Title != "" {
		parts = append(parts, code(session.Title, 70))
	}
	if len(p.Sessions) > 1 {
		parts = append(parts, wording.Count(session.Lines.Agent, "line"))
	}
	if session.LastTest != nil {
		parts = append(parts, p.testVerdict(session))
	}
	if moreTasks > 0 {
		parts = append(parts, wording.Count(moreTasks, "more request")+" below")
	}
	return strings.Join(parts, " · ")
}

func agentName(name string) string {
	if slices.Contains(agent.Names(), name) {
		return agent.DisplayName(name)
	}
	return code(name, 30)
}

// The sizes of a quoted request or answer, in lines and characters.
type quoteSize struct{ height, width int }

var (
	briefQuote = quoteSize{1, 180} // when several share the first screen
	fullQuote  = quoteSize{6, 600}
)

func conversation(task Task, size quoteSize) string {
	return blockquote(append(asked(task, size), reported(task.Reported, size)...))
}

// asked quotes a request. A prompt that is short and plain is its own best summary.
func asked(task Task, size quoteSize) []string {
	text := task.Task
	if size.height > 1 && len(task.Asked) <= size.width {
		text = task.Asked
	}
	lines := labelled("Asked", text, size)
	for _, quote := range task.Quotes {
		decides := quote.Role == intent.RoleAnswered || quote.Role == intent.RoleRefused
		adds := size.height > 1 && (quote.Role == intent.RolePlan || quote.Role == intent.RoleAsked && len(task.Asked) > size.width)
		if label := quote.Role.Label(); decides || adds {
			lines = append(lines, labelled(strings.Replace(label, "Asked", "In detail", 1), prose.Flowing(quote.Text), quoteSize{1, size.width * 2 / 3})...)
		}
	}
	return lines
}

func reported(report string, size quoteSize) []string {
	return labelled("Reported", undecorated(intent.Substance(report)), size)
}

func labelled(label, text string, size quoteSize) []string {
	if size.height == 1 {
		text = flatten(text)
	}
	spans := excerpt(text, size.height, size.width)
	if len(spans) > 0 {
		spans[0] = "**" + label + ":** " + spans[0]
	}
	return spans
}

func blockquote(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return paragraph("> " + strings.Join(lines, "\\\n> "))
}

// sessionDetails folds each session's steps, in at most budget bytes in all.
func (p page) sessionDetails(budget int) string {
	const (
		frame = 200   // bytes for the outer fold and the last line
		least = 2_500 // bytes in which a session is worth showing
	)
	var text strings.Builder
	for i, session := range p.Sessions {
		room, left := budget-frame-text.Len(), len(p.Sessions)-i
		detail := p.sessionDetail(session, max(room/left, least))
		if len(detail) > room {
			fmt.Fprintf(&text, "**%s left out for lack of room.** `ctx summary --json` lists all.\n\n", wording.Count(left, "session"))
			break
		}
		text.WriteString(detail)
	}
	if len(p.Sessions) > openTasks {
		return fold("All "+wording.Count(len(p.Sessions), "session"), text.String())
	}
	return text.String()
}

func (p page) sessionDetail(session Session, budget int) string {
	const frame = 500 // bytes for the fold, the headings and the counts of what was cut
	failures := slices.DeleteFunc(slices.Clone(session.Steps), func(step Step) bool { return !step.Failed })
	text := paragraph(p.byline(session, 0) + "\\\n" + code(session.ID, 80) + " in " + some(session.Commits, 3, p.commitLink) + tokenLine(session.Tokens) + p.costLine(session))
	room := func() int { return budget - frame - len(text) }

	if !p.hasOneTask() {
		rows, taken := fit(session.Tasks, room()/2, func(task Task) string { return conversation(task, fullQuote) })
		text += rows + leftOut(len(session.Tasks)-taken, "more request")
	}
	if len(failures) > 0 {
		rows, taken := fit(failures, room()/2, func(step Step) string {
			return "- " + code(step.Tool+" "+step.Text, 100) + quoted(faultsIn(step.Error), 1) + "\n"
		})
		text += "**What failed**\n\n" + rows + "\n" + leftOut(len(failures)-taken, "more failure")
	}
	if rows, taken := fit(session.Steps, room(), stepLine); taken > 0 {
		text += "**Steps**\n\n" + fence(rows) + "\n" + leftOut(len(session.Steps)-taken, "later step")
	} else {
		text += leftOut(len(session.Steps), "step")
	}
	if session.Omitted > 0 {
		text += paragraph("The notes leave out " + wording.Count(session.Omitted, "other step") + ".")
	}
	return fold(sessionTitle(session, len(failures)), text)
}

func sessionTitle(session Session, failures int) string {
	parts := []string{wording.Count(len(session.Steps), "step")}
	if len(session.Steps) == 0 {
		parts[0] = "its steps are not shared"
	}
	if failures > 0 {
		parts = append(parts, wording.Number(failures)+" failed")
	}
	if tokens := session.Tokens.Total(); tokens > 0 {
		parts = append(parts, wording.Number(tokens)+" tokens")
	}
	return fmt.Sprintf("Session %d: %s", session.Number, strings.Join(parts, ", "))
}

func tokenLine(t cost.Tokens) string {
	if t == (cost.Tokens{}) {
		return ""
	}
	return fmt.Sprintf("\\\nTokens: %s in, %s out, %s read from the cache, %s written to it",
		wording.Number(max(t.Input, 0)), wording.Number(max(t.Output, 0)), wording.Number(max(t.CacheRead, 0)), wording.Number(max(t.CacheWrite, 0)))
}

// costLine gives a session's cost. The first also has the total, and what that rests on.
func (p page) costLine(session Session) string {
	text, whole := "", ""
	if session.Tokens != (cost.Tokens{}) {
		text = "\\\nCost: " + session.Cost.String()
	}
	if session.Number > 1 || len(p.Cost.Models) == 0 {
		return text
	}
	if len(p.Sessions) > 1 {
		whole = "\\\nCost of all sessions: " + p.Cost.String()
	}
	if remarks := p.Cost.Remarks(func(model string) string { return code(model, 40) }); len(remarks) > 0 {
		whole += " (" + strings.Join(remarks, "; ") + ")"
	}
	return text + whole
}

func leftOut(items int, noun string) string {
	if items == 0 {
		return ""
	}
	return paragraph(fmt.Sprintf("_%s left out for lack of room._", wording.Count(items, noun)))
}

func stepLine(step Step) string {
	mark, label := "·", cmp.Or(step.Tool, step.Kind) // a mark keeps "::" from starting a line
	if step.Failed {
		mark = "✗"
	}
	return fmt.Sprintf("%s %-8s %s\n", mark, shorten(flatten(label), 24), shorten(flatten(step.Text), 88))
}

// testVerdict never gives a pass alone where other tests were left failing.
func (p page) testVerdict(s Session) string {
	command := code(testcommand.Gist(s.LastTest.Command), 60)
	if s.LastTest.Result == query.TestUnknown {
		return "tests ran, result not recorded: " + command
	}
	text := s.lastTestName() + " " + string(s.LastTest.Result) + ": " + command
	if s.LastTest.Result == query.TestPassed && slices.ContainsFunc(p.Findings, func(f Finding) bool { return f.Kind == LastTestFailed && f.Session == s.Number }) {
		return "**an earlier failure stands** · " + text
	}
	return text
}

// lastTestName claims no more than the notes show: a step that they leave out may be a later run.
func (s Session) lastTestName() string {
	if s.LastTest.Later {
		return "last test run with a known result"
	}
	if s.Omitted > 0 {
		return "last recorded test run"
	}
	return "last test run"
}
