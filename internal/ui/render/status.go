package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/query/health"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

type statusView struct {
	health.Report
	root string
}

// Status writes the health of the repository whose work tree is root.
func (p Page) Status(report health.Report, root string) {
	v := statusView{report, root}
	for _, row := range [][2]string{{"Hooks", v.hooks()}, {"Sharing", v.sharing()}, {"Logs", v.logs()}, {"Commits", v.commits()}} {
		p.Printf("%s %s\n", p.paint(terminal.Bold, fmt.Sprintf("%-8s", row[0])), terminal.OneLine(row[1]))
	}
	p.misses(report.Commits)
	p.findings(p.paint(terminal.Red, "problem:"), v.Problems)
	p.findings(p.paint(terminal.Yellow, "warning:"), v.Warnings)
}

func (v statusView) hooks() string {
	switch {
	case !v.Hooks.Installed:
		return "not installed"
	case v.Hooks.Displaced != nil || v.Hooks.ProgramMissing || v.Hooks.AwaitsHusky:
		return "broken"
	case v.Hooks.Dir == "":
		return "installed in git's config"
	}
	return "installed in " + shortPath(v.root, v.Hooks.Dir)
}

func (v statusView) sharing() string {
	if v.Share == "" {
		return "off: notes stay in this clone"
	}
	return fmt.Sprintf("%s, with %s", v.Share, v.SharedWith)
}

func (v statusView) logs() string {
	var counts []string
	for _, name := range slices.Sorted(maps.Keys(v.Logs)) {
		counts = append(counts, fmt.Sprintf("%d from %s", v.Logs[name], agent.DisplayName(name)))
	}
	if counts == nil {
		return "no agent has a recent one for this repository"
	}
	return strings.Join(counts, ", ")
}

func (v statusView) commits() string {
	if len(v.Commits) == 0 {
		return "none yet"
	}
	text := fmt.Sprintf("%d of the last %d linked to a session", v.Linked(), len(v.Commits))
	if v.Queued > 0 {
		text += fmt.Sprintf(", %d queued", v.Queued)
	}
	return text
}

// misses lists the commits that are not linked, by reason.
func (p Page) misses(commits []health.Commit) {
	const shown = 3
	var reasons []string
	groups := map[string][]health.Commit{}
	for _, commit := range commits {
		if commit.Linked {
			continue
		}
		if groups[commit.Miss.Reason] == nil {
			reasons = append(reasons, commit.Miss.Reason)
		}
		groups[commit.Miss.Reason] = append(groups[commit.Miss.Reason], commit)
	}
	for _, reason := range reasons {
		group := groups[reason]
		p.Printf("\nNot linked: %s\n", terminal.OneLine(reason))
		for _, commit := range group[:min(len(group), shown)] {
			p.Printf("  %s %s\n", p.paint(terminal.Yellow, git.Short(commit.ID)), terminal.OneLine(commit.Subject()))
		}
		if len(group) > shown {
			p.Printf("  and %d more, which --json lists\n", len(group)-shown)
		}
		p.hint(group[0].Miss.Hint)
	}
}

func (p Page) findings(label string, findings []error) {
	for _, finding := range findings {
		p.Printf("\n%s %s\n", label, terminal.OneLine(finding.Error()))
		p.hint(hint.Of(finding))
	}
}

func (p Page) hint(next string) {
	if next != "" {
		p.Printf("  hint: %s\n", terminal.OneLine(next))
	}
}
