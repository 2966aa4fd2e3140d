package render

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/system/wording"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

// A Row is one line of a map of transcripts: a step, or else finished text.
// Steps are drawn by [Page.Row], so a screen pays only for those that it shows.
type Row struct {
	Text string
	Step *query.Step
}

// Show writes the map, a line a step under a head for each session, and then the
// step in focus.
func (p Page) Show(show *query.Show) {
	for _, row := range p.Outline(show) {
		p.line(p.Row(row, row.Step != nil && show.Focus > 0 && row.Step.Number == show.Focus))
	}
	if step, err := show.Step(show.Focus); err == nil {
		p.line()
		p.Step(show, step)
	} else if show.Len() > 0 {
		p.line()
		p.line(p.paint(terminal.Dim, "ctx show "+terminal.OneLine(show.Target)+" --step N prints a step in full"))
	}
}

// Outline returns the rows of the map.
func (p Page) Outline(show *query.Show) []Row {
	rows := make([]Row, 0, show.Len())
	text := func(draw func(Page)) {
		for _, line := range p.Lines(draw) {
			rows = append(rows, Row{Text: line})
		}
	}
	steps := func(steps []query.Step) {
		for i := range steps {
			rows = append(rows, Row{Step: &steps[i]})
		}
	}
	text(func(p Page) { p.commitsHead(show.Commits) })
	for _, transcript := range show.Transcripts {
		text(func(p Page) { p.sessionHead(transcript) })
		if len(transcript.Before) > 0 {
			text(func(p Page) { p.remark("earlier, for commit " + git.Short(transcript.BeforeCommit) + ":") })
			steps(transcript.Before)
		}
		steps(transcript.Steps)
		for _, omission := range transcript.Session.Omitted {
			text(func(p Page) { p.remark(wording.Count(omission.Steps, "step") + " left out: " + omission.Reason) })
		}
	}
	return rows
}

// Lines returns what draw writes, a line at a time.
func (p Page) Lines(draw func(Page)) []string {
	var text strings.Builder
	p.Out = &text
	if draw(p); text.Len() == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text.String(), "\n"), "\n")
}

func (p Page) remark(text string) {
	p.line(terminal.Pad("", numberWidth+2), p.paint(terminal.Dim, fit(text, p.width()-numberWidth-2)))
}

func (p Page) commitsHead(commits []*query.Commit) {
	if len(commits) == 0 {
		p.field("Commit", "", "none: this is the agent's log on this machine, redacted")
		return
	}
	p.commitFields(commits)
	if only := commits[0]; len(commits) == 1 && only.ClaimsLines() && only.Tally().Total() > 0 {
		p.field("Added", "", Share(only.Tally()))
	}
}

func (p Page) sessionHead(transcript query.Transcript) {
	const taskLines = 2
	session := transcript.Session
	p.line()
	if task := transcript.Task; task != "" {
		p.field("Task", terminal.Bold, fit(task, taskLines*(min(p.width(), proseWidth)-2*labelWidth)))
	}
	p.field("Agent", terminal.Cyan, agentAndModels(session.Agent, transcript.Models()...))
	p.field("Session", "", session.ID)
	if session.Title != "" && session.Title != transcript.Task {
		p.field("Title", "", fit(session.Title, p.width()-labelWidth))
	}
	if len(transcript.Steps) == 0 {
		p.field("Steps", "", "none here: they were not shared, or have been forgotten")
		return
	}
	label := "Open"
	for _, item := range transcript.Open() {
		p.field(label, "", fit(item, p.width()-labelWidth))
		label = ""
	}
	p.field("Steps", "", StepCounts(transcript))
	p.line()
}

func agentAndModels(name string, models ...string) string {
	if list := strings.Join(models, ", "); list != "" {
		return agent.DisplayName(name) + " (" + list + ")"
	}
	return agent.DisplayName(name)
}

// StepCounts says how many steps a transcript has, which must be some, and what they cost.
func StepCounts(transcript query.Transcript) string {
	steps, failed := transcript.Steps, 0
	for _, step := range steps {
		if step.Failed() {
			failed++
		}
	}
	text := wording.Number(int64(len(steps)))
	if start, end := steps[0].Time, steps[len(steps)-1].Time; !start.IsZero() && end.Sub(start) >= time.Second {
		text += " in " + duration(end.Sub(start))
	}
	if failed > 0 {
		text += ", of which " + wording.Number(failed) + " failed"
	}
	if tokens := transcript.Tokens(); tokens.Total() > 0 {
		text += fmt.Sprintf("; %s tokens in, %s out", wording.Number(tokens.Total()-tokens.Output), wording.Number(tokens.Output))
	}
	return text
}

// The columns of a step's row.
const (
	numberWidth = 5
	kindWidth   = 11
)

// Row returns a row's text. A marked step starts with ">".
func (p Page) Row(row Row, marked bool) string {
	step := row.Step
	if step == nil {
		return row.Text
	}
	lead, style := "", stepStyle(*step)
	outcome, outcomeStyle := outcomeOf(*step)
	if step.Number > 0 {
		lead = strconv.Itoa(step.Number)
	} else {
		style, outcomeStyle = terminal.Dim, terminal.Dim
	}
	mark := " "
	if marked {
		mark = ">"
	}
	lead = fmt.Sprintf("%s%*s  ", mark, numberWidth-1, lead)
	kind := shortKind(*step)
	width := min(p.width(), 2*proseWidth) - len(lead) - kindWidth - 1
	if outcome == "" {
		return lead + p.paint(style, cell(kind, kindWidth)+" "+fit(gist(*step), width))
	}
	width = min(width, proseWidth) - len(outcome) - 2
	text := gist(*step)
	if action := step.Call.Action; action == provenance.ActionRead || action == provenance.ActionEdit {
		text = fitPath(text, width)
	}
	return lead + p.paint(style, cell(kind, kindWidth)+" "+cell(text, width)) + "  " + p.paint(outcomeStyle, outcome)
}

// shortKind names a tool by what it does, where its own name would be cut.
func shortKind(step query.Step) string {
	kind, mark := kindOf(step), ""
	if step.Thread != "" {
		mark = "| "
	}
	if len(mark+kind) > kindWidth && step.Call != nil && step.Call.Action != provenance.ActionOther {
		kind = cmp.Or(string(step.Call.Action), kind)
	}
	return mark + kind
}

func kindOf(step query.Step) string {
	switch {
	case step.Call != nil:
		return cmp.Or(step.Call.Tool, "call")
	case step.Kind == provenance.Reasoning:
		return "thinks"
	case step.Kind == provenance.Message:
		return "says"
	case step.Kind == provenance.Closing:
		return "reports"
	}
	return string(step.Kind)
}

func gist(step query.Step) string {
	if step.Call != nil {
		return cmp.Or(step.Call.Target, step.Text)
	}
	if headline, _, more := strings.Cut(strings.TrimSpace(step.Text), "\n"); more && step.Kind == provenance.Message {
		return headline + " " + terminal.Ellipsis
	}
	return step.Text
}

func stepStyle(step query.Step) terminal.Style {
	switch step.Kind {
	case provenance.Prompt, provenance.Answer, provenance.Refusal:
		return terminal.Bold
	case provenance.Reasoning:
		return terminal.Dim
	}
	return ""
}

// outcomeOf says how a call ended. An edit's outcome is what is left of it in the commit.
func outcomeOf(step query.Step) (string, terminal.Style) {
	if step.Call == nil {
		return "", ""
	}
	var words []string
	added, removed := 0, 0
	for _, written := range step.Wrote {
		added, removed = added+len(written.Lines), removed+written.Removed
	}
	if added > 0 {
		words = append(words, "+"+strconv.Itoa(added))
	}
	if removed > 0 {
		words = append(words, "-"+strconv.Itoa(removed))
	}
	word, style := "ok", terminal.Green
	switch step.Call.Result() {
	case provenance.Succeeded:
	case provenance.Failed:
		word, style = "failed", terminal.Red
	case provenance.Unclear:
		word, style = "unknown", terminal.Yellow
	default:
		word, style = "no result", terminal.Dim
	}
	return strings.Join(append(words, word), " "), style
}
