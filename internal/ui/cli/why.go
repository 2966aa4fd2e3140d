package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/ui/jsondoc"
	"github.com/git-ctx/ctx/internal/ui/render"
)

func (a *App) whyCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "why [REV] FILE[:LINE | :FROM-TO] | COMMIT",
		Short: "Tell why an agent wrote a line",
		Long: "Show what was asked of the agent that wrote a line, and its own reason. Then\n" +
			"come the attempts that failed, the edit, and the test that followed. If a person\n" +
			"or a formatter changed the line later, walk back to the agent's version.\n\n" +
			"For a range or a whole file, list the requests that wrote its lines. For a commit,\n" +
			"such as a fix, list those behind the lines that it removed or changed.",
		Example: "  ctx why cart.py:12\n  ctx why v1.2 cart.py:12\n  ctx why cart.py:10-40\n  ctx why cart.py\n  ctx why HEAD",
		Args:    cobra.RangeArgs(1, 2),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.runWhy(cmd.Context(), args, asJSON) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (a *App) runWhy(ctx context.Context, args []string, asJSON bool) error {
	l, err := a.openLookup(ctx)
	if err != nil {
		return err
	}
	if len(args) == 1 && l.namesCommit(ctx, args[0], a.exists) {
		return a.runReplaced(ctx, l, args[0], asJSON)
	}
	if _, oneLine := query.ParsePosition(args[len(args)-1]); !oneLine {
		return a.runReasons(ctx, l, args, asJSON)
	}
	at, err := l.position(args)
	if err != nil {
		return err
	}
	why, err := l.Why(ctx, at)
	if err != nil {
		return err
	}
	err = a.answer(ctx, l.cfg, asJSON, func() any { return jsondoc.NewWhy(why) }, func(page render.Page) { page.Why(why) })
	if err != nil {
		return err
	}
	if why.Show == nil {
		return l.WhyUnexplained(ctx, why)
	}
	a.warn(l.Caveats(ctx, why.Show.Commits))
	return nil
}

// namesCommit lets a file, or a place in one, win over a revision of the same name.
func (l lookup) namesCommit(ctx context.Context, operand string, exists func(string) bool) bool {
	if strings.Contains(operand, ":") || exists(operand) {
		return false
	}
	_, err := l.repo.ResolveCommit(ctx, operand)
	return err == nil
}

func (a *App) runReplaced(ctx context.Context, l lookup, revision string, asJSON bool) error {
	replaced, err := l.Replaced(ctx, revision)
	if err != nil {
		return err
	}
	err = a.answer(ctx, l.cfg, asJSON, func() any { return jsondoc.NewReplaced(replaced) }, func(page render.Page) { page.Replaced(replaced) })
	return cmp.Or(err, replaced.NothingExplained())
}

func (a *App) runReasons(ctx context.Context, l lookup, args []string, asJSON bool) (err error) {
	at, isRange := query.ParseRange(args[len(args)-1])
	if !isRange {
		at.Path = args[len(args)-1]
	}
	if len(args) > 1 {
		at.Revision = args[0]
	}
	if at.Path, err = l.repo.FromRoot(at.Path); err != nil {
		return err
	}
	reasons, err := l.Reasons(ctx, at)
	if err != nil {
		return err
	}
	err = a.answer(ctx, l.cfg, asJSON, func() any { return jsondoc.NewReasons(reasons) }, func(page render.Page) { page.Reasons(reasons) })
	return cmp.Or(err, reasons.NothingExplained())
}

// position reads the operands [REV] FILE:LINE.
func (l lookup) position(args []string) (at query.Position, err error) {
	last := args[len(args)-1]
	at, ok := query.ParsePosition(last)
	if !ok {
		return at, hint.Wrap(fmt.Errorf("%q names no line", last), "give FILE:LINE, as in cart.py:12")
	}
	if len(args) > 1 {
		at.Revision = args[0]
	}
	at.Path, err = l.repo.FromRoot(at.Path)
	return at, err
}
