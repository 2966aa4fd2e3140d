package cli

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/query/stats"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/ui/jsondoc"
	"github.com/git-ctx/ctx/internal/ui/render"
)

func (a *App) statsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "stats [RANGE] [-- PATH...]",
		Short: "Count the lines that agents wrote, and those that lasted",
		Long: "Count the lines that agents wrote in a range, by default all of HEAD's history, and\n" +
			"how many of them its tip still has, through renames and changes of layout. Group\n" +
			"them by agent, model, folder and month, and give each author's share of commits\n" +
			"that have notes, and what the sessions cost.",
		Example: "  ctx stats\n  ctx stats v1.0..HEAD -- src",
	}
	cmd.RunE = a.lookUp(func(ctx context.Context, q *query.Query, args []string) error {
		revisions, paths := a.splitOperands(cmd, args)
		if len(revisions) > 1 {
			return hint.Wrap(errors.New("stats takes one range"), "ctx stats BASE..HEAD -- PATH")
		}
		return a.runStats(ctx, q, strings.Join(revisions, ""), paths)
	})
	return a.withJSON(cmd)
}

func (a *App) runStats(ctx context.Context, q *query.Query, revisions string, typed []string) error {
	paths, err := q.Repo().AllFromRoot(typed)
	if err != nil {
		return err
	}
	base, head := "", cmp.Or(revisions, "HEAD")
	if strings.Contains(revisions, "..") {
		base, head, _ = q.Branch(ctx, revisions) // only a missing range fails
	}
	gathered, err := stats.Gather(ctx, q, base, head, paths)
	if err != nil {
		return err
	}
	defer a.report(gathered.Caveats...)
	return a.answer(ctx, func() any {
		return struct {
			Version int `json:"version"`
			*stats.Stats
		}{jsondoc.Version, gathered}
	}, func(page render.Page) { page.Stats(gathered) })
}
