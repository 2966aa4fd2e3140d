package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/hint"
	"github.com/git-ctx/ctx/internal/jsondoc"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/render"
)

func (a *App) whyCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "why [REV] FILE:LINE",
		Short: "Tell why an agent wrote a line",
		Long: "Show the prompt behind a line, the attempts that failed, the reasoning, the\n" +
			"edit, the test that followed, and how strong the evidence is. If a person or a\n" +
			"formatter changed the line later, walk back to the agent's version.",
		Example: "  ctx why cart.py:12\n  ctx why v1.2 cart.py:12",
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
