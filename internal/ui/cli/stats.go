package cli

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/query/stats"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/ui/render"
)

func (a *App) statsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "stats [RANGE] [-- PATH...]",
		Short: "Count the lines that agents wrote, and those that lasted",
		Long: "Count the lines that agents wrote in a range, by default all of HEAD's history, and\n" +
			"how many of them its tip still has, through renames and changes of layout. Group\n" +
			"them by agent, model, folder and month, and give each author's share of commits\n" +
			"that have notes.",
		Example: "  ctx stats\n  ctx stats v1.0..HEAD -- src",
		RunE: func(cmd *cobra.Command, args []string) error {
			revisions, paths := splitAtDash(cmd, args)
			if cmd.ArgsLenAtDash() < 0 {
				revisions, paths = a.splitAtFirstFile(cmd.Context(), args)
			}
			if len(revisions) > 1 {
				return hint.Wrap(errors.New("stats takes one range"), "ctx stats BASE..HEAD -- PATH")
			}
			return a.runStats(cmd.Context(), strings.Join(revisions, ""), paths, asJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (a *App) runStats(ctx context.Context, revisions string, paths []string, asJSON bool) error {
	l, err := a.openLookup(ctx)
	if err != nil {
		return err
	}
	if err := l.rootPaths(paths); err != nil {
		return err
	}
	base, head := "", cmp.Or(revisions, "HEAD")
	if strings.Contains(revisions, "..") {
		base, head, _ = l.Branch(ctx, revisions) // only a missing range fails
	}
	gathered, err := stats.Gather(ctx, l.Query, base, head, paths)
	if err != nil {
		return err
	}
	defer a.warn(gathered.Caveats)
	return a.answer(ctx, l.cfg, asJSON, func() any {
		return struct {
			Version int `json:"version"`
			*stats.Stats
		}{jsonVersion, gathered}
	}, func(page render.Page) { page.Stats(gathered) })
}
