package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/archive"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/system/wording"
	"github.com/git-ctx/ctx/internal/ui/jsondoc"
	"github.com/git-ctx/ctx/internal/ui/render"
	"github.com/git-ctx/ctx/internal/ui/terminal"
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
		err = a.printJSON(jsondoc.NewArchive(store.Dir(), report))
	} else {
		err = a.printPage(cfg, func(p render.Page) { p.Archive(store.Dir(), report) })
	}
	if err == nil && len(report.Problems) > 0 {
		err = fmt.Errorf("the archive is incomplete: %s", wording.Count(len(report.Problems), "problem"))
	}
	return err
}
