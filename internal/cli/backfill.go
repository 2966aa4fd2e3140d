package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/capture"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/hint"
	"github.com/git-ctx/ctx/internal/terminal"
	"github.com/git-ctx/ctx/internal/wording"
)

type backfillOptions struct {
	capture.BackfillOptions
	json bool
}

func (a *App) backfillCommand() *cobra.Command {
	var options backfillOptions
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
	cmd.Flags().BoolVar(&options.json, "json", false, "print JSON")
	return cmd
}

func (a *App) runBackfill(ctx context.Context, options backfillOptions) error {
	repo, cfg, err := a.open(ctx)
	if err != nil {
		return err
	}
	report, err := a.backfillWithProgress(ctx, capture.New(repo), options.BackfillOptions)
	if git.ExitCode(err) > 0 && len(options.Revisions) > 0 && report.Examined == 0 {
		return hint.Wrap(err, "git log --oneline lists the commits")
	} else if err != nil {
		return err
	}
	for _, warning := range report.Warnings {
		a.say("warning: %s", warning)
	}
	if options.json {
		return a.printJSON(newBackfillJSON(report, options.DryRun))
	}
	return a.print(cfg, func(s screen) error {
		drawBackfill(s, report, options.DryRun)
		return nil
	})
}

func (a *App) backfillWithProgress(ctx context.Context, recorder *capture.Recorder, options capture.BackfillOptions) (capture.BackfillReport, error) {
	bars := map[capture.Stage]*terminal.Progress{}
	for _, stage := range []capture.Stage{capture.ReadingLogs, capture.MatchingSessions} {
		bars[stage] = terminal.NewProgress(a.Stderr, string(stage))
		defer bars[stage].Done()
	}
	options.Progress = func(stage capture.Stage, done, total int) { bars[stage].Update(done, total) }
	return recorder.Backfill(ctx, options)
}

func drawBackfill(s screen, report capture.BackfillReport, dryRun bool) {
	for _, recovered := range report.Recovered {
		s.printf("%s %s (rewritten; recovered by %s)\n", git.Short(recovered.Commit.ID), terminal.OneLine(recovered.Commit.Subject()), recovered.Method)
	}
	for _, recorded := range report.Recorded {
		what := "committer only"
		if len(recorded.Sessions) > 0 {
			what = wording.Count(len(recorded.Sessions), "session") + ", " + wording.Count(recorded.Lines, "line")
		}
		s.printf("%s %s (%s)\n", git.Short(recorded.Commit.ID), terminal.OneLine(recorded.Commit.Subject()), what)
	}
	if report.Logs == 0 {
		s.printf("No agent has a log for this repository.\n")
		return
	}
	verb := "Recorded"
	if dryRun {
		verb = "Would record"
	}
	s.printf("%s %d of %s from %s", verb, len(report.Recorded), wording.Count(report.Examined, "commit"), wording.Count(report.Logs, "log"))
	if report.HadNote > 0 {
		s.printf("; %d more had a note already", report.HadNote)
	}
	s.printf(".\n")
}

type backfillJSON struct {
	Version   int             `json:"version"`
	DryRun    bool            `json:"dry_run"`
	Logs      int             `json:"logs"`
	Examined  int             `json:"examined"`
	HadNote   int             `json:"had_note"`
	Recovered []recoveredJSON `json:"recovered"`
	Recorded  []recordedJSON  `json:"recorded"`
	Warnings  []string        `json:"warnings"`
}

type recoveredJSON struct {
	Commit string   `json:"commit"`
	Link   string   `json:"link"`
	From   []string `json:"from"`
}

type recordedJSON struct {
	Commit   string   `json:"commit"`
	Sessions []string `json:"sessions"`
	Lines    int      `json:"lines"`
}

func newBackfillJSON(report capture.BackfillReport, dryRun bool) backfillJSON {
	document := backfillJSON{
		jsonVersion, dryRun, report.Logs, report.Examined, report.HadNote, []recoveredJSON{}, []recordedJSON{},
		append([]string{}, report.Warnings...),
	}
	for _, recovered := range report.Recovered {
		document.Recovered = append(document.Recovered, recoveredJSON{recovered.Commit.ID, string(recovered.Method), recovered.From})
	}
	for _, recorded := range report.Recorded {
		document.Recorded = append(document.Recorded, recordedJSON{recorded.Commit.ID, append([]string{}, recorded.Sessions...), recorded.Lines})
	}
	return document
}
