package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/query/brief"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/ui/jsondoc"
	"github.com/git-ctx/ctx/internal/ui/render"
)

func (a *App) briefCommand() *cobra.Command {
	var size int
	var markdown bool
	cmd := &cobra.Command{
		Use:   "brief [RANGE | PATH]",
		Short: "Print one page for whoever takes over a branch or a folder",
		Long: "Quote what was asked, the person's constraints and answers, what was tried and\n" +
			"dropped, open items, failing tests and the last report, each with the command that\n" +
			"opens its step. The range defaults to this branch, or on the main branch to its\n" +
			"latest 20 commits. For a file or folder, take the requests whose lines are still there.",
		Example: "  ctx brief\n  ctx brief main..origin/billing\n  ctx brief --markdown src/billing",
		Args:    cobra.MaximumNArgs(1),
	}
	cmd.Flags().IntVar(&size, "size", brief.DefaultSize, "print at most this many `bytes`")
	cmd.Flags().BoolVar(&markdown, "markdown", false, "print Markdown")
	a.withJSON(cmd).MarkFlagsMutuallyExclusive("markdown", "json")
	cmd.RunE = a.lookUp(func(ctx context.Context, q *query.Query, args []string) error {
		revisions, paths := a.splitOperands(cmd, args)
		return a.runBrief(ctx, q, strings.Join(revisions, ""), strings.Join(paths, ""), size, markdown)
	})
	return cmd
}

type briefDocument struct {
	Version int `json:"version"`
	*brief.Brief
}

func (a *App) runBrief(ctx context.Context, q *query.Query, revisions, path string, size int, markdown bool) (err error) {
	if size < brief.LeastSize {
		return hint.Wrap(fmt.Errorf("--size %d is too small for a brief", size), fmt.Sprintf("give at least %d bytes", brief.LeastSize))
	}
	if path != "" {
		if path, err = q.Repo().FromRoot(path); err != nil {
			return err
		}
	}
	whole, err := brief.Of(ctx, q, revisions, path)
	if err != nil {
		return err
	}
	defer a.report(whole.Caveats...)
	if a.asJSON {
		fitted := whole.Fit(size, func(b *brief.Brief) int {
			text, _ := jsonLine(briefDocument{jsondoc.Version, b}) // printing reports the error
			return len(text)
		})
		return cmp.Or(a.printJSON(briefDocument{jsondoc.Version, fitted}), whole.NothingToTell())
	}
	if err := whole.NothingToTell(); err != nil {
		return err
	}
	draw := render.Page.Brief
	if markdown {
		draw = render.Page.BriefMarkdown
	}
	return a.page(ctx, func(page render.Page) { page.Fitted(whole, size, draw) })
}
