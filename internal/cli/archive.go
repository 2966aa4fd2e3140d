package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/archive"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/hint"
	"github.com/git-ctx/ctx/internal/terminal"
	"github.com/git-ctx/ctx/internal/wording"
)

type archiveOptions struct{ all, json bool }

func (a *App) archiveCommand() *cobra.Command {
	var options archiveOptions
	cmd := &cobra.Command{
		Use:   "archive",
		Short: "Keep redacted copies of the agents' logs before they expire",
		Long: "Copy the agents' logs for this repository into your data folder, redacted and compressed.\n" +
			"Only what has changed is copied. Once an agent has deleted a log, audit, backfill, show\n" +
			"and attach read the copy. ctx forget and ctx prune take text out of the archive.",
		Example: "  ctx archive\n  ctx archive --all",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.runArchive(cmd.Context(), options) },
	}
	cmd.Flags().BoolVar(&options.all, "all", false, "archive every project's logs")
	cmd.Flags().BoolVar(&options.json, "json", false, "print JSON")
	return cmd
}

func (a *App) runArchive(ctx context.Context, options archiveOptions) error {
	repo, cfg, err := a.openIfAny(ctx)
	if err != nil {
		return err
	}
	var workTrees []string
	if !options.all {
		if repo == nil {
			return hint.Wrap(git.ErrNotRepository, "ctx archive --all")
		}
		if workTrees = repo.WorkTreeRoots(); len(workTrees) == 0 {
			return hint.Wrap(errors.New("no agent works in a bare repository"), "ctx archive --all")
		}
	}
	store, bar := archive.Open(a.Env), terminal.NewProgress(a.Stderr, "archiving")
	report, err := store.Save(ctx, archive.Options{WorkTrees: workTrees, Progress: bar.Update})
	if bar.Done(); err != nil {
		return err
	}
	for _, warning := range report.Warnings {
		a.say("warning: %v", warning)
	}
	for _, problem := range report.Problems {
		a.report(problem)
	}
	if options.json {
		err = a.printJSON(newArchiveJSON(store.Dir(), report))
	} else {
		err = a.print(cfg, func(s screen) error {
			drawArchive(s, store.Dir(), report)
			return nil
		})
	}
	if err == nil && len(report.Problems) > 0 {
		err = fmt.Errorf("the archive is incomplete: %s", wording.Count(len(report.Problems), "problem"))
	}
	return err
}

func drawArchive(s screen, dir string, report archive.Report) {
	s.printf("Archived %s (%s)", wording.Count(report.Saved, "session"), humanize.Bytes(uint64(report.Read)))
	for _, rest := range []struct {
		count int
		state string
	}{{report.Unchanged, "unchanged"}, {report.Forgotten, "forgotten"}, {report.Expired, "past ctx.retention"}} {
		if rest.count > 0 {
			s.printf("; %d %s", rest.count, rest.state)
		}
	}
	s.printf(".\n%s holds %s in %s.\n", terminal.OneLine(dir), wording.Count(report.Sessions, "session"), humanize.Bytes(uint64(report.Size)))
}

type archiveJSON struct {
	Version   int      `json:"version"`
	Dir       string   `json:"dir"`
	Archived  int      `json:"archived"`
	Unchanged int      `json:"unchanged"`
	Forgotten int      `json:"forgotten"`
	Expired   int      `json:"expired"`
	ReadBytes int64    `json:"read_bytes"`
	Sessions  int      `json:"sessions"`
	Bytes     int64    `json:"bytes"`
	Problems  []string `json:"problems"`
}

func newArchiveJSON(dir string, r archive.Report) archiveJSON {
	document := archiveJSON{jsonVersion, dir, r.Saved, r.Unchanged, r.Forgotten, r.Expired, r.Read, r.Sessions, r.Size, []string{}}
	for _, problem := range r.Problems {
		document.Problems = append(document.Problems, problem.Error())
	}
	return document
}
