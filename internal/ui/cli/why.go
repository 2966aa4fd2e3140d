package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/ui/jsondoc"
	"github.com/git-ctx/ctx/internal/ui/render"
)

func (a *App) whyCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:   "why [REV] FILE[:LINE | :FROM-TO] | COMMIT",
		Short: "Tell why an agent wrote a line",
		Long: "Show what was asked of the agent that wrote a line, and its own reason. Then\n" +
			"come the attempts that failed, the edit, and the test that followed. If a person\n" +
			"or a formatter changed the line later, walk back to the agent's version.\n\n" +
			"For a range or a whole file, list the requests that wrote its lines. For a commit,\n" +
			"such as a fix, list those behind the lines that it removed or changed.",
		Example: "  ctx why cart.py:12\n  ctx why v1.2 cart.py:12\n  ctx why cart.py:10-40\n  ctx why cart.py\n  ctx why HEAD",
		Args:    cobra.RangeArgs(1, 2),
		RunE:    a.lookUp(a.runWhy),
	})
}

func (a *App) runWhy(ctx context.Context, q *query.Query, args []string) error {
	// A file, or a place in one, wins over a revision of the same name.
	if len(args) == 1 && !strings.Contains(args[0], ":") && !a.exists(args[0]) {
		if _, err := q.ResolveCommit(ctx, args[0]); err == nil {
			return a.runReplaced(ctx, q, args[0])
		}
	}
	at, err := position(q, args)
	if err != nil {
		return err
	}
	if _, oneLine := query.ParsePosition(args[len(args)-1]); !oneLine {
		return a.runReasons(ctx, q, at)
	}
	why, err := q.Why(ctx, at)
	if err != nil {
		return err
	}
	if err := a.answer(ctx, func() any { return jsondoc.NewWhy(why) }, func(page render.Page) { page.Why(why) }); err != nil {
		return err
	}
	if why.Show == nil {
		return q.WhyUnexplained(ctx, why)
	}
	a.report(q.Caveats(ctx, why.Show.Commits)...)
	return nil
}

func (a *App) runReplaced(ctx context.Context, q *query.Query, revision string) error {
	replaced, err := q.Replaced(ctx, revision)
	if err != nil {
		return err
	}
	err = a.answer(ctx, func() any { return jsondoc.NewReplaced(replaced) }, func(page render.Page) { page.Replaced(replaced) })
	return cmp.Or(err, replaced.NothingExplained())
}

func (a *App) runReasons(ctx context.Context, q *query.Query, at query.Position) error {
	reasons, err := q.Reasons(ctx, at)
	if err != nil {
		return err
	}
	err = a.answer(ctx, func() any { return jsondoc.NewReasons(reasons) }, func(page render.Page) { page.Reasons(reasons) })
	return cmp.Or(err, reasons.NothingExplained())
}

// position reads the operands [REV] FILE[:LINE | :FROM-TO].
func position(q *query.Query, args []string) (at query.Position, err error) {
	if at, _ = query.ParsePosition(args[len(args)-1]); len(args) > 1 {
		at.Revision = args[0]
	}
	at.Path, err = q.Repo().FromRoot(at.Path)
	return at, err
}
