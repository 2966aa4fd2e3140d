package cli

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/review/summary"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/ui/render"
)

func (a *App) summaryCommand() *cobra.Command {
	var level, pullURL string
	cmd := &cobra.Command{
		Use:   "summary [BASE[..HEAD]]",
		Short: "Print the pull request comment for a range of commits",
		Long: "Print, as Markdown, what HEAD adds to BASE and owes to agents: what was asked and\n" +
			"reported, each file's lines by origin, and where to look first. The Action posts the\n" +
			"same text. BASE defaults to origin's default branch, or else main or master.",
		Example: "  ctx summary main..HEAD\n  ctx summary --json | jq .share",
		Args:    cobra.MaximumNArgs(1),
		RunE: a.lookUp(func(ctx context.Context, q *query.Query, args []string) error {
			return a.runSummary(ctx, q, strings.Join(args, ""), level, pullURL)
		}),
	}
	cmd.Flags().BoolVar(&a.asJSON, "json", false, "print the whole report as JSON")
	cmd.Flags().StringVar(&level, "level", string(notes.Full), "repeat only this `level` of the notes: lines, prompts or full")
	cmd.Flags().StringVar(&pullURL, "pull-url", "", "link files and commits to the pull request at `url`")
	return cmd
}

func (a *App) runSummary(ctx context.Context, q *query.Query, revisions, levelName, pullURL string) error {
	level, err := notes.ParseLevel(levelName)
	if err != nil {
		return err
	}
	pull, err := url.Parse(pullURL)
	if err != nil || pullURL != "" && pull.Host == "" {
		return fmt.Errorf("--pull-url: %q is not a URL", pullURL)
	}
	base, head, err := q.Branch(ctx, revisions)
	if err != nil {
		return err
	}
	report, err := summary.Build(ctx, q, summary.Options{Base: base, Head: head, Level: level})
	switch {
	case err != nil:
		return err
	case a.asJSON:
		return a.printJSON(report)
	}
	if err := report.NothingToTell(base, head); err != nil {
		return err
	}
	return a.page(ctx, func(p render.Page) { p.Printf("%s", report.Markdown(pull.String(), summary.CommentSize)) })
}
