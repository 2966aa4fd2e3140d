package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/shell/testcommand"
	"github.com/git-ctx/ctx/internal/system/wording"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

const errorLines = 3

// A detail is how much of each part a [Page.Why] shows. The step has the rest.
type detail struct {
	attempts, errorLines int
	codeContext          int // lines on each side, or -1 for no code
}

// Why writes the reason for a line, and then the failures, the edit and the test.
// Where all of it would not fit a screen, the reason stays whole and the rest gives way.
func (p Page) Why(why *query.Why) {
	const screen = 40 // lines
	var text strings.Builder
	for _, d := range []detail{{2, errorLines, 2}, {2, errorLines, 1}, {1, 1, 0}, {1, 0, -1}} {
		text.Reset()
		draft := p
		draft.Out = &text
		if draft.why(why, d); strings.Count(text.String(), "\n") <= screen {
			break
		}
	}
	p.Printf("%s", text.String())
}

func (p Page) why(why *query.Why, d detail) {
	p.line(p.paint(terminal.Bold, terminal.OneLine(fmt.Sprintf("%s:%d", why.Path, why.Line.Number))))
	p.prose(indent, strings.TrimSpace(why.Line.Text), errorLines)
	p.line()
	p.changes(why)
	if p.reason(why.Story, why.Reason) {
		p.line()
	}
	p.verdict(why)
	if why.Show == nil || why.Transcript == nil {
		return
	}
	p.attempts("Failed first", why.Failures, d)
	p.attempts("Tried and dropped", why.Abandoned, d)
	if why.Edit != nil {
		p.edit(why, d.codeContext)
	}
	p.tests(why, d)
	if why.Show.Len() == 0 {
		return
	}
	p.line()
	next := "ctx show " + terminal.OneLine(why.Show.Target)
	if why.Edit != nil {
		next += fmt.Sprintf(" --step %d prints the edit;", why.Edit.Number) + " " + next
	}
	p.line(p.paint(terminal.Dim, next+" lists "+wording.Count(why.Show.Len(), "step")))
}

// changes tells what happened to the line after the session wrote it.
func (p Page) changes(why *query.Why) {
	for _, change := range why.Changes {
		label := "Changed"
		if change.Moved {
			label = "Moved"
		} else if change.Layout {
			label = "Reformat"
		}
		p.commitField(label, change.Commit)
	}
	if len(why.Changes) == 0 {
		return
	}
	switch {
	case why.Reworded():
		p.field("", terminal.Magenta, "The line was changed later, by no recorded session. The agent wrote:")
	case slices.ContainsFunc(why.Changes, func(c query.LineChange) bool { return c.Moved }):
		p.field("", terminal.Magenta, fmt.Sprintf("The line was moved later. The agent wrote it at %s:%d.", why.Version.Written.Path, why.Version.Written.Number))
	default:
		p.field("", terminal.Magenta, "Only the layout was changed later, as by a formatter.")
	}
	if why.Version.Text != why.Line.Text {
		p.prose(terminal.Pad("", labelWidth)+indent, strings.TrimSpace(why.Version.Text), errorLines)
	}
	p.line()
}

func (p Page) verdict(why *query.Why) {
	version := why.Version
	commit, who := version.Written.Commit, agentAndModels(version.Agent, version.Model)
	words := "unrecorded: its commit has " + noTranscript
	switch {
	case version.Origin == provenance.Agent:
		words = "agent: written by " + who
	case version.Origin == provenance.Edited:
		words = "edited: written by " + who + ", then changed before the commit"
	case version.Origin == provenance.Command:
		words = "command: made by a command that " + who + " ran"
	case commit.IsWorkTree():
		words = "unrecorded"
	case version.Older:
		words = "unknown: the line may be older than the history in view"
	case why.Show != nil:
		words = "unknown: its commit has a transcript that does not say who wrote which line"
	case version.Origin == provenance.Other:
		words = unexplained + ": nothing in its commit's note explains the line"
	}
	p.field("Origin", originStyle(version.Origin), words)
	p.commitField("Commit", commit)
	if version.Origin.Credited() {
		strength, reason := query.Strength(version.Source)
		p.field("Evidence", "", strength+": "+reason)
	}
	if version.Origin.Credited() && why.Edit == nil && commit.Link != query.LinkGitAI {
		p.field("Steps", "", "the edit is not here: it was not shared, or has been forgotten")
	}
}

// attempts lists the last few calls, which are the nearest to the edit.
func (p Page) attempts(title string, steps []query.Step, d detail) {
	if len(steps) == 0 {
		return
	}
	p.heading(title, "")
	if skipped := len(steps) - d.attempts; skipped > 0 {
		p.more(indent, skipped, "step")
		steps = steps[skipped:]
	}
	for _, step := range steps {
		p.call(step, d)
	}
}

// call writes a call's row, and the telling part of what came of it.
func (p Page) call(step query.Step, d detail) {
	p.line(p.Row(Row{Step: &step}, false))
	result := wording.Untagged(step.Call.Output)
	if !step.Failed() && len(step.Call.Excerpts) > 0 {
		result = step.Call.Excerpts[0].Text
	}
	margin := terminal.Pad("", numberWidth+2)
	lines := tellingLines(result, step.Call.Action == provenance.ActionCommand)
	for _, line := range lines[:min(len(lines), d.errorLines)] {
		p.line(margin, p.paint(terminal.Dim, fit(line, p.width()-len(margin))))
	}
}

// tellingLines picks a few lines of a result. Most tools start with their verdict.
// A command ends with it, after the error that led to it.
func tellingLines(result string, command bool) []string {
	lines := slices.DeleteFunc(strings.Split(result, "\n"), func(line string) bool { return !strings.ContainsFunc(line, unicode.IsLetter) })
	if faults := testcommand.Faults(result); command && len(faults) > 1 {
		lines, command = faults, false
	}
	if !command || len(lines) <= errorLines {
		return lines[:min(len(lines), errorLines)]
	}
	last := lines[len(lines)-errorLines:]
	if slices.ContainsFunc(last, namesError) {
		return last
	}
	if i := slices.IndexFunc(lines, namesError); i >= 0 {
		return append([]string{lines[i]}, last[1:]...)
	}
	return last
}

func namesError(line string) bool {
	line = strings.ToLower(line)
	return strings.Contains(line, "error:") || strings.Contains(line, "exception:") || strings.Contains(line, "panic")
}

func (p Page) edit(why *query.Why, codeContext int) {
	step, place := *why.Edit, why.Version.Written
	if step.Call == nil {
		return
	}
	title := "Edit"
	if step.Call.Action == provenance.ActionCommand {
		title = "Command"
	}
	p.heading(title, "")
	p.line(p.Row(Row{Step: &step}, false))
	for _, written := range step.Wrote {
		at, found := slices.BinarySearchFunc(written.Lines, place.Number, func(l query.Line, n int) int { return cmp.Compare(l.Number, n) })
		if found && codeContext >= 0 && written.Path == place.Path {
			p.line()
			p.codeLines(written.Lines[max(0, at-codeContext):min(len(written.Lines), at+codeContext+1)], place.Number)
		}
	}
}

func (p Page) tests(why *query.Why, d detail) {
	if why.Edit == nil {
		return
	}
	p.heading("Tested", "")
	if why.Test == nil {
		p.line(indent, "no test follows the edit in this commit's transcript")
		return
	}
	p.call(*why.Test, d)
	if why.Retest != nil {
		p.call(*why.Retest, d)
	}
	if test, result := why.LastTest(); result == query.TestUnknown && test.Call.Outcome != provenance.Pending {
		p.remark("neither the command's status nor its output shows how the tests ended")
	}
}
