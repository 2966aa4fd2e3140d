package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/health"
	"github.com/git-ctx/ctx/internal/hint"
	"github.com/git-ctx/ctx/internal/terminal"
	"github.com/git-ctx/ctx/internal/wording"
)

type statusOptions struct {
	recent      uint
	json, check bool
}

func (a *App) statusCommand() *cobra.Command {
	var options statusOptions
	cmd := &cobra.Command{
		Use:     "status",
		Aliases: []string{"doctor"},
		Short:   "Check the hooks, and say why a recent commit has no note",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.runStatus(cmd.Context(), options) },
	}
	cmd.Flags().UintVarP(&options.recent, "max-count", "n", 20, "look at this `number` of recent commits; 0 is all")
	cmd.Flags().BoolVar(&options.check, "check", false, "exit with 1 if there is a problem")
	cmd.Flags().BoolVar(&options.json, "json", false, "print JSON")
	return cmd
}

func (a *App) runStatus(ctx context.Context, options statusOptions) error {
	repo, cfg, err := a.open(ctx) // a bad setting is part of the report
	if repo == nil {
		return err
	}
	report, err := health.Check(ctx, repo, a.user(), int(options.recent))
	if err != nil {
		return err
	}
	if options.json {
		err = a.printJSON(newStatusJSON(report))
	} else {
		err = a.print(cfg, statusView{report, repo.WorkTree}.draw)
	}
	if err == nil && options.check && report.Problems != nil {
		return hint.Negative(fmt.Errorf("found %s", wording.Count(len(report.Problems), "problem")))
	}
	return err
}

type statusView struct {
	health.Report
	root string
}

func (v statusView) draw(s screen) error {
	for _, row := range [][2]string{{"Hooks", v.hooks()}, {"Sharing", v.sharing()}, {"Logs", v.logs()}, {"Commits", v.commits()}} {
		s.printf("%s %s\n", s.Paint(terminal.Bold, fmt.Sprintf("%-8s", row[0])), terminal.OneLine(row[1]))
	}
	v.drawMisses(s)
	drawFindings(s, s.Paint(terminal.Red, "problem:"), v.Problems)
	drawFindings(s, s.Paint(terminal.Yellow, "warning:"), v.Warnings)
	return nil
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

// drawMisses lists the commits that are not linked, by reason.
func (v statusView) drawMisses(s screen) {
	const shown = 3
	var reasons []string
	groups := map[string][]health.Commit{}
	for _, commit := range v.Commits {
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
		s.printf("\nNot linked: %s\n", terminal.OneLine(reason))
		for _, commit := range group[:min(len(group), shown)] {
			s.printf("  %s %s\n", s.Paint(terminal.Yellow, git.Short(commit.ID)), terminal.OneLine(commit.Subject()))
		}
		if len(group) > shown {
			s.printf("  and %d more, which --json lists\n", len(group)-shown)
		}
		drawHint(s, group[0].Miss.Hint)
	}
}

func drawFindings(s screen, label string, findings []error) {
	for _, finding := range findings {
		s.printf("\n%s %s\n", label, terminal.OneLine(finding.Error()))
		drawHint(s, hint.Of(finding))
	}
}

func drawHint(s screen, next string) {
	if next != "" {
		s.printf("  hint: %s\n", terminal.OneLine(next))
	}
}
