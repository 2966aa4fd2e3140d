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

func (a *App) archiveCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:   "archive",
		Short: "Keep redacted copies of the agents' logs before they expire",
		Long: "Copy the agents' logs for this repository into your data folder, redacted and compressed.\n" +
			"Only what has changed is copied. Once an agent has deleted a log, audit, backfill, show\n" +
			"and attach read the copy. ctx forget and ctx prune take text out of the archive.",
		Example: "  ctx archive\n  ctx archive --all",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.runArchive(cmd.Context(), all) },
	}
	cmd.Flags().BoolVar(&all, "all", false, "archive every project's logs")
	return a.withJSON(cmd)
}

func (a *App) runArchive(ctx context.Context, all bool) error {
	repo, _, err := a.openIfAny(ctx)
	if err != nil {
		return err
	}
	var workTrees []string
	if !all {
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
	a.report(report.Problems...)
	err = a.tell(func() any { return jsondoc.NewArchive(store.Dir(), report) }, func(p render.Page) { p.Archive(store.Dir(), report) })
	if err == nil && len(report.Problems) > 0 {
		err = fmt.Errorf("the archive is incomplete: %s", wording.Count(len(report.Problems), "problem"))
	}
	return err
}
