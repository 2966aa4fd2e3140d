package summary

import (
	"fmt"
	"strings"

	"github.com/git-ctx/ctx/internal/shell/testcommand"
	"github.com/git-ctx/ctx/internal/system/wording"
)

// Marker starts the Markdown, unseen, so that a comment can be found again.
const Marker = "<!-- ctx:summary -->"

// The sizes in bytes that GitHub is sure to take.
const (
	CommentSize     = 60_000
	StepSummarySize = 1_000_000
)

// A page is a report being written as Markdown.
type page struct {
	*Report
	pullURL string
}

// Markdown writes the report in at most size bytes, which must be [CommentSize]
// or more. It cuts only what is folded, and says so. Files and commits are links
// if the pull request's address is given.
func (r *Report) Markdown(pullURL string, size int) string {
	p := page{r, strings.TrimSuffix(pullURL, "/")}
	files := newFileTable(p)
	top := Marker + "\n" + p.headline() + p.missingNotes() + p.findings() + p.conversations() + files.open()
	footer := p.footer()

	// The folded parts get half of the room each, and what the other does not need.
	room := size - len(top) - len(footer)
	moreFiles := files.folded(room - min(len(p.sessionDetails(room)), room/2))
	return top + moreFiles + p.sessionDetails(room-len(moreFiles)) + footer
}

func (p page) headline() string {
	lines, total := p.Lines, p.Lines.Total()
	who := wording.Plural(len(p.Sessions), "An agent", "Agents")
	var title string
	var facts []string
	switch {
	case len(p.Sessions) == 0:
		title = "An agent worked on this change, but its notes are missing"
	case lines.Agent == 0:
		title = who + " worked on this change"
	case lines.Other+lines.Unrecorded > 0: // an agent may have written those too
		title = fmt.Sprintf("%s wrote at least %d%% of this change", who, p.Share)
	default:
		title = fmt.Sprintf("%s wrote %d%% of this change", who, p.Share)
	}
	if len(p.Sessions) > 0 && total > 0 {
		facts = append(facts, fmt.Sprintf("**%s of %s**", wording.Number(lines.Agent), wording.Count(total, "added line")))
	}
	for _, part := range []struct {
		lines int
		label string
	}{
		{lines.Edited, "edited afterwards"}, {lines.Command, "made by commands"}, {lines.Other, "unexplained"},
	} {
		if part.lines > 0 {
			facts = append(facts, wording.Number(part.lines)+" "+part.label)
		}
	}
	if p.Unrecorded > 0 {
		facts = append(facts, fmt.Sprintf("%s in %s with no note", wording.Count(lines.Unrecorded, "line"), wording.Count(p.Unrecorded, "commit")))
	}
	if flagged := len(p.flagged()); flagged > 0 {
		facts = append(facts, "⚠ "+wording.Count(flagged, "file")+" to look at first")
	}
	return "### " + title + "\n\n" + paragraph(strings.Join(facts, " · "))
}

func (p page) missingNotes() string {
	missing := len(p.MissingNotes)
	if missing == 0 {
		return ""
	}
	return paragraph(fmt.Sprintf("**%s an agent's session, but no note came with %s:** %s. "+
		"To share notes, run `ctx init --share` and `ctx sync` where the commits were made, then run this job again.",
		wording.Count(missing, "commit")+wording.Plural(missing, " names", " name"), wording.Plural(missing, "it", "them"), some(p.MissingNotes, 5, p.commitLink)))
}

func (p page) findings() string {
	const mostOfAKind, room = 3, CommentSize / 5
	if len(p.Findings) == 0 {
		return ""
	}
	var list strings.Builder
	shown, left := map[FindingKind]int{}, 0
	for _, finding := range p.Findings {
		if shown[finding.Kind]++; shown[finding.Kind] > mostOfAKind || list.Len() > room {
			left++
		} else {
			list.WriteString("- " + p.finding(finding) + "\n")
		}
	}
	if left > 0 {
		fmt.Fprintf(&list, "- %s. `ctx summary --json` lists all.\n", wording.Count(left, "more finding"))
	}
	return "#### Look here first\n\n" + list.String() + "\n"
}

// evidence writes a finding that rests on a step.
func (p page) evidence(finding Finding) string {
	var parts []string
	if finding.Command != "" {
		parts = append(parts, code(testcommand.Gist(finding.Command), 100))
	}
	if len(finding.Places) > 0 {
		parts = append(parts, some(finding.Places, 3, func(place Place) string { return p.fileLink(place.Path, place.Line) }))
	}
	if finding.RanAgain {
		parts = append(parts, "they ran again, but the result is not recorded")
	}
	source := p.commitLink(finding.Commit)
	if len(p.Sessions) > 1 {
		source = fmt.Sprintf("session %d, %s", finding.Session, source)
	}
	return strings.TrimSuffix("**"+finding.Kind.Title()+"** ("+source+"): "+strings.Join(parts, " · "), " ") + quoted(finding.Quotes, 3)
}

// quoted continues a list item with the first few lines.
func quoted(lines []string, most int) (text string) {
	for _, line := range lines[:min(len(lines), most)] {
		text += "\\\n  " + code(strings.Trim(flatten(line), "=_─ "), 200)
	}
	return text
}

func (p page) finding(finding Finding) string {
	places := func(detail func(Place) string) string {
		return some(finding.Places, 4, func(place Place) string { return p.fileLink(place.Path, place.Line) + detail(place) })
	}
	title := "**" + finding.Kind.Title() + "**"
	switch finding.Kind {
	case ChangedAfterTest:
		return title + ": " + places(func(Place) string { return "" })
	case NoTestRun:
		return title + " in " + wording.Plural(len(p.Sessions), "the session.", "any session.")
	case ManyAttempts:
		return title + ": " + places(func(place Place) string {
			counts := wording.Count(place.Count, "edit")
			if place.Failed > 0 {
				counts += ", " + wording.Number(place.Failed) + " failed"
			}
			if place.Replaced > 0 {
				counts += ", " + wording.Number(place.Replaced) + " replaced"
			}
			return " (" + counts + ")"
		})
	case EditedAfterwards:
		return title + ": " + places(func(place Place) string { return " (" + wording.Count(place.Count, "line") + ")" })
	default:
		return p.evidence(finding)
	}
}

func (p page) footer() string {
	text := fmt.Sprintf("From the ctx notes on %s, up to %s. `ctx why FILE:LINE` shows the prompt behind a line.",
		wording.Count(p.Commits, "commit"), p.commitLink(p.Head))
	if p.Withheld && len(p.Sessions) > 0 {
		text += " Prompts and steps are left out of this summary."
	}
	return "<sub>" + text + "</sub>\n"
}

func paragraph(markdown string) string {
	if markdown == "" {
		return ""
	}
	return markdown + "\n\n"
}
