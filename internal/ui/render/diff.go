package render

import (
	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

// Diff writes git's diff. Under each hunk's header come its reasons, behind a mark that no line of a patch has.
func (p Page) Diff(diff *query.Diff) {
	styles := map[string]terminal.Style{"+": terminal.Green, "-": terminal.Red}
	for _, file := range diff.Files {
		for _, line := range file.Header {
			p.Printf("%s\n", p.paint(terminal.Bold, code(line)))
		}
		for _, hunk := range file.Hunks {
			p.Printf("%s\n", p.paint(terminal.Cyan, code(hunk.Header)))
			for _, reason := range hunk.Reasons {
				p.hunkReason(reason)
			}
			for _, line := range hunk.Lines {
				p.Printf("%s\n", p.paint(styles[line.Text[:min(1, len(line.Text))]], code(line.Text)))
			}
		}
	}
}

func (p Page) hunkReason(reason *query.HunkReason) {
	text := HunkLines(reason) + ": "
	switch {
	case reason.Origin.Credited():
		text += string(reason.Origin) + ", " + fit(agent.DisplayName(reason.Agent), 2*maxAgent)
	case reason.Respaced:
		text += "white space only"
	case reason.Origin == provenance.Unrecorded:
		text += noTranscript
	default:
		text += unexplained
	}
	if commit := reason.Commit; commit != nil && commit.IsWorkTree() {
		text += ", not committed"
	} else if commit != nil {
		text += ", " + git.Short(commit.ID)
	}
	p.line(p.paint(terminal.Yellow, "# "+text))
	if reason.Task != "" {
		p.line(p.paint(terminal.Yellow, "#   asked: "), fit(reason.Task, 2*proseWidth))
	}
}

// HunkLines says which lines of a hunk a reason is for.
func HunkLines(reason *query.HunkReason) string {
	switch all := reason.Spans; {
	case len(all) == 0 && reason.Origin.Credited():
		return "removals in this file"
	case len(all) == 0:
		return "removed lines"
	case len(all) == 1 && all[0].From == all[0].To:
		return "line " + spans(all)
	default:
		return "lines " + spans(all)
	}
}
