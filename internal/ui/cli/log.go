package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/ui/jsondoc"
	"github.com/git-ctx/ctx/internal/ui/render"
)

// defaultLogLimit keeps a bare ctx log quick in a long history.
const defaultLogLimit = 100

func (a *App) logCommand() *cobra.Command {
	var options query.LogOptions
	cmd := &cobra.Command{
		Use:   "log [RANGE] [-- PATH...]",
		Short: "List commits with their task, agent and share",
		Long: "List commits with the task, the agent and the share of the added lines that it\n" +
			"wrote, and then totals by agent, model and directory. Without a range or\n" +
			"--since, list the latest 100.",
		Example: "  ctx log\n  ctx log main..HEAD\n  ctx log --since=1.month -- src",
	}
	flags := cmd.Flags()
	flags.IntVarP(&options.Limit, "max-count", "n", 0, "list at most `number` commits; 0 is all")
	flags.StringVar(&options.Since, "since", "", "only commits after `date`")
	flags.StringVar(&options.Author, "author", "", "only commits whose author matches `pattern`")
	cmd.RunE = a.lookUp(func(ctx context.Context, q *query.Query, args []string) (err error) {
		options.Revisions, options.Paths = a.splitOperands(cmd, args)
		if options.Paths, err = q.Repo().AllFromRoot(options.Paths); err != nil {
			return err
		}
		if !flags.Changed("max-count") && len(options.Revisions) == 0 && options.Since == "" {
			options.Limit = defaultLogLimit
		}
		log, err := q.Log(ctx, options)
		if err != nil {
			return err
		}
		defer a.report(log.Caveats...)
		return a.answer(ctx, func() any { return jsondoc.NewLog(log) }, func(page render.Page) { page.Log(log) })
	})
	return a.withJSON(cmd)
}
