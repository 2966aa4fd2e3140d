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

func (a *App) statusCommand() *cobra.Command {
	var recent uint
	var check bool
	cmd := &cobra.Command{
		Use:     "status",
		Aliases: []string{"doctor"},
		Short:   "Check the hooks, and say why a recent commit has no note",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.runStatus(cmd.Context(), int(recent), check) },
	}
	cmd.Flags().UintVarP(&recent, "max-count", "n", 20, "look at this `number` of recent commits; 0 is all")
	cmd.Flags().BoolVar(&check, "check", false, "exit with 1 if there is a problem")
	return a.withJSON(cmd)
}

func (a *App) runStatus(ctx context.Context, recent int, check bool) error {
	repo, _, err := a.open(ctx) // a bad setting is part of the report
	if repo == nil {
		return err
	}
	report, err := health.Check(ctx, repo, a.user(), recent)
	if err != nil {
		return err
	}
	err = a.tell(func() any { return jsondoc.NewStatus(report) }, func(p render.Page) { p.Status(report, repo.WorkTree) })
	if err == nil && check && report.Problems != nil {
		return hint.Negative(fmt.Errorf("found %s", wording.Count(len(report.Problems), "problem")))
	}
	return err
}
