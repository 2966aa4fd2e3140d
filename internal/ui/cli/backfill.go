package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/capture"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/ui/jsondoc"
	"github.com/git-ctx/ctx/internal/ui/render"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

func (a *App) backfillCommand() *cobra.Command {
	var options capture.BackfillOptions
	cmd := &cobra.Command{
		Use:   "backfill [RANGE...]",
		Short: "Give past commits their notes",
		Long: "Backfill matches past commits with the agents' logs on this machine, and writes their\n" +
			"notes. No commit id changes, and running it twice changes nothing. The default range is\n" +
			"the current branch, as far back as the logs go. A commit that was rewritten where no\n" +
			"hook ran gets the note of the commits that it replaces.",
		Example: "  ctx backfill --dry-run\n  ctx backfill main..feature",
		RunE: func(cmd *cobra.Command, args []string) error {
			options.Revisions = args
			return a.runBackfill(cmd.Context(), options)
		},
	}
	cmd.Flags().BoolVarP(&options.DryRun, "dry-run", "n", false, "list the commits that would get a note, and write none")
	cmd.Flags().BoolVar(&options.Refresh, "refresh", false, "also look again at commits that have a note")
	return a.withJSON(cmd)
}

func (a *App) runBackfill(ctx context.Context, options capture.BackfillOptions) error {
	repo, _, err := a.open(ctx)
	if err != nil {
		return err
	}
	bars := map[capture.Stage]*terminal.Progress{}
	for _, stage := range []capture.Stage{capture.ReadingLogs, capture.MatchingSessions} {
		bars[stage] = terminal.NewProgress(a.Stderr, string(stage))
	}
	options.Progress = func(stage capture.Stage, done, total int) { bars[stage].Update(done, total) }
	report, err := capture.New(repo).Backfill(ctx, options)
	for _, bar := range bars {
		bar.Done()
	}
	if git.ExitCode(err) > 0 && len(options.Revisions) > 0 && report.Examined == 0 {
		return hint.Wrap(err, "git log --oneline lists the commits")
	} else if err != nil {
		return err
	}
	for _, warning := range report.Warnings {
		a.say("warning: %s", warning)
	}
	return a.tell(func() any { return jsondoc.NewBackfill(report, options.DryRun) }, func(p render.Page) { p.Backfill(report, options.DryRun) })
}
