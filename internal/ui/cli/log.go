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
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "log [RANGE] [-- PATH...]",
		Short: "List commits with their task, agent and share",
		Long: "List commits with the task, the agent and the share of the added lines that it\n" +
			"wrote, and then totals by agent, model and directory. Without a range or\n" +
			"--since, list the latest 100.",
		Example: "  ctx log\n  ctx log main..HEAD\n  ctx log --since=1.month -- src",
		RunE: func(cmd *cobra.Command, args []string) error {
			options.Revisions, options.Paths = splitAtDash(cmd, args)
			if cmd.ArgsLenAtDash() < 0 {
				options.Revisions, options.Paths = a.splitAtFirstFile(cmd.Context(), args)
			}
			if !cmd.Flags().Changed("max-count") && len(options.Revisions) == 0 && options.Since == "" {
				options.Limit = defaultLogLimit
			}
			return a.runLog(cmd.Context(), options, asJSON)
		},
	}
	flags := cmd.Flags()
	flags.IntVarP(&options.Limit, "max-count", "n", 0, "list at most `number` commits; 0 is all")
	flags.StringVar(&options.Since, "since", "", "only commits after `date`")
	flags.StringVar(&options.Author, "author", "", "only commits whose author matches `pattern`")
	flags.BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

// splitAtFirstFile tells revisions from paths where no "--" does. A branch wins
// over a folder of the same name.
func (a *App) splitAtFirstFile(ctx context.Context, args []string) (revisions, paths []string) {
	for i, arg := range args {
		if !a.exists(arg) {
			continue
		}
		if _, err := a.gitHere().ResolveCommit(ctx, arg); err != nil {
			return args[:i], args[i:]
		}
	}
	return args, nil
}

func (a *App) runLog(ctx context.Context, options query.LogOptions, asJSON bool) error {
	l, err := a.openLookup(ctx)
	if err != nil {
		return err
	}
	if err := l.rootPaths(options.Paths); err != nil {
		return err
	}
	log, err := l.Log(ctx, options)
	if err != nil {
		return err
	}
	defer a.warn(log.Caveats)
	return a.answer(ctx, l.cfg, asJSON, func() any { return jsondoc.NewLog(log) }, func(page render.Page) { page.Log(log) })
}
