package lsp

import (
	"fmt"
	"strings"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/intent/prose"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/system/wording"
	"github.com/git-ctx/ctx/internal/ui/render"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

// A hover is a small window.
const (
	columns     = 60
	promptLines = 6
	otherLines  = 3
)

// A section has a title in ctx's own words. Text from a note or a commit goes
// only in its lines, which are never read as Markdown.
type section struct {
	title string
	lines []string
}

type hover []section

func describe(why *query.Why) hover {
	version := why.Version
	h := hover{{"ctx: " + verdict(why), circumstances(version)}}
	if why.Reworded() {
		h.add("The line was changed since. The agent wrote", strings.TrimSpace(version.Text), otherLines)
	}
	if !render.Repeats(why.Reason, why.Task) {
		h.add("Task", why.Task, otherLines)
	}
	for _, quote := range why.Reason {
		h.add(quote.Role.Label(), prose.Flowing(quote.Text), promptLines)
	}
	next := "ctx show " + git.Short(version.Written.Commit.ID)
	if edit := why.Edit; edit != nil && edit.Call != nil {
		title := fmt.Sprintf("Step %d of %d", edit.Number, why.Show.Len())
		if len(why.Failures) > 0 {
			title += ", after " + wording.Count(len(why.Failures), "failed call")
		}
		h.add(title, edit.Call.Tool+" "+edit.Call.Target, otherLines)
		next += fmt.Sprintf(" --step %d", edit.Number)
	}
	if test, result := why.LastTest(); test != nil {
		h.add(testTitle(result), test.Call.Target, 1)
	}
	if why.Show != nil && why.Show.Len() > 0 {
		h.add("More", next, 1)
	}
	return h
}

func verdict(why *query.Why) string {
	strength, _ := query.Strength(why.Version.Source)
	evidence := " (" + strength + " evidence)"
	switch why.Version.Origin {
	case provenance.Agent:
		return "written by an agent" + evidence
	case provenance.Edited:
		return "written by an agent, then changed before the commit" + evidence
	case provenance.Command:
		return "made by an agent's command" + evidence
	}
	if why.Version.Written.Commit.Link == query.LinkGuess {
		return "a transcript may belong to this line's commit, going by author and time"
	}
	return "this line's commit has a transcript, which does not say who wrote what"
}

func circumstances(line query.BlameLine) []string {
	commit := line.Written.Commit
	lines := excerpt(git.Short(commit.ID)+" "+commit.Subject(), 1)
	who := agent.DisplayName(line.Agent)
	if line.Model != "" {
		who += " (" + line.Model + ")"
	}
	return append(excerpt(who, 1), lines...)
}

func testTitle(result query.TestResult) string {
	if result == query.TestUnknown {
		return "Then a test ran"
	}
	return "Then a test " + string(result)
}

func (h *hover) add(title, text string, height int) {
	if lines := excerpt(text, height); len(lines) > 0 {
		*h = append(*h, section{title, lines})
	}
}

// excerpt returns the start of untrusted text, escaped and wrapped.
func excerpt(text string, height int) []string {
	const enough = 8 << 10 // bytes: a prompt may have millions
	text = wording.Clip(text, enough, terminal.Ellipsis)
	var lines []string
	for line := range strings.Lines(terminal.Escape(text)) {
		if line = strings.TrimRight(line, " \t\n"); line != "" {
			lines = append(lines, terminal.Wrap(line, columns)...)
		}
		if len(lines) > height {
			lines[height-1] += " " + terminal.Ellipsis
			return lines[:height]
		}
	}
	return lines
}

// markup returns the protocol's MarkupContent. In Markdown, a section's lines are
// a code block whose fence is longer than any run of backticks in it.
func (h hover) markup(markdown bool) object {
	kind, parts := "plaintext", make([]string, len(h))
	for i, section := range h {
		parts[i] = section.title + "\n    " + strings.Join(section.lines, "\n    ")
		if markdown {
			text := strings.Join(section.lines, "\n")
			fence := wording.Backticks(text, 3)
			kind, parts[i] = "markdown", fmt.Sprintf("**%s**\n%stext\n%s\n%s", section.title, fence, text, fence)
		}
	}
	return object{"kind": kind, "value": strings.Join(parts, "\n")}
}
