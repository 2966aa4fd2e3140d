package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/query/brief"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/ui/render"
)

type briefOptions struct {
	size           int
	json, markdown bool
}

func (a *App) briefCommand() *cobra.Command {
	var options briefOptions
	cmd := &cobra.Command{
		Use:   "brief [RANGE | PATH]",
		Short: "Print one page for whoever takes over a branch or a folder",
		Long: "Quote what was asked, the person's constraints and answers, what was tried and\n" +
			"dropped, open items, failing tests and the last report, each with the command that\n" +
			"opens its step. The range defaults to this branch, or on the main branch to its\n" +
			"latest 20 commits. For a file or folder, take the requests whose lines are still there.",
		Example: "  ctx brief\n  ctx brief main..origin/billing\n  ctx brief --markdown src/billing",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			revisions, paths := splitAtDash(cmd, args)
			if cmd.ArgsLenAtDash() < 0 {
				revisions, paths = a.splitAtFirstFile(cmd.Context(), args)
			}
			return a.runBrief(cmd.Context(), strings.Join(revisions, ""), strings.Join(paths, ""), options)
		},
	}
	cmd.Flags().IntVar(&options.size, "size", brief.DefaultSize, "print at most this many `bytes`")
	cmd.Flags().BoolVar(&options.markdown, "markdown", false, "print Markdown")
	cmd.Flags().BoolVar(&options.json, "json", false, "print JSON")
	cmd.MarkFlagsMutuallyExclusive("markdown", "json")
	return cmd
}

type briefDocument struct {
	Version int `json:"version"`
	*brief.Brief
}

func (a *App) runBrief(ctx context.Context, revisions, path string, options briefOptions) error {
	if options.size < brief.LeastSize {
		return hint.Wrap(fmt.Errorf("--size %d is too small for a brief", options.size), fmt.Sprintf("give at least %d bytes", brief.LeastSize))
	}
	l, err := a.openLookup(ctx)
	if err != nil {
		return err
	}
	if path != "" {
		if path, err = l.repo.FromRoot(path); err != nil {
			return err
		}
	}
	whole, err := brief.Of(ctx, l.Query, revisions, path)
	if err != nil {
		return err
	}
	defer a.warn(whole.Caveats)
	if options.json {
		fitted := whole.Fit(options.size, func(b *brief.Brief) int {
			text, _ := jsonLine(briefDocument{jsonVersion, b}) // printing reports the error
			return len(text)
		})
		return cmp.Or(a.printJSON(briefDocument{jsonVersion, fitted}), whole.NothingToTell())
	}
	if err := whole.NothingToTell(); err != nil {
		return err
	}
	draw := render.Page.Brief
	if options.markdown {
		draw = render.Page.BriefMarkdown
	}
	return a.page(ctx, l.cfg, onPage(func(page render.Page) { page.Fitted(whole, options.size, draw) }))
}
