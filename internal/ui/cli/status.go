package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/query/health"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/system/wording"
	"github.com/git-ctx/ctx/internal/ui/jsondoc"
	"github.com/git-ctx/ctx/internal/ui/render"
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
		err = a.printJSON(jsondoc.NewStatus(report))
	} else {
		err = a.printPage(cfg, func(p render.Page) { p.Status(report, repo.WorkTree) })
	}
	if err == nil && options.check && report.Problems != nil {
		return hint.Negative(fmt.Errorf("found %s", wording.Count(len(report.Problems), "problem")))
	}
	return err
}
