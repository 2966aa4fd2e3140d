package cli

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/review/summary"
	"github.com/git-ctx/ctx/internal/store/notes"
)

type summaryOptions struct {
	json    bool
	level   string
	pullURL string
}

func (a *App) summaryCommand() *cobra.Command {
	var options summaryOptions
	cmd := &cobra.Command{
		Use:   "summary [BASE[..HEAD]]",
		Short: "Print the pull request comment for a range of commits",
		Long: "Print, as Markdown, what HEAD adds to BASE and owes to agents: what was asked and\n" +
			"reported, each file's lines by origin, and where to look first. The Action posts the\n" +
			"same text. BASE defaults to origin's default branch, or else main or master.",
		Example: "  ctx summary main..HEAD\n  ctx summary --json | jq .share",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.runSummary(cmd.Context(), strings.Join(args, ""), options)
		},
	}
	cmd.Flags().BoolVar(&options.json, "json", false, "print the whole report as JSON")
	cmd.Flags().StringVar(&options.level, "level", string(notes.Full), "repeat only this `level` of the notes: lines, prompts or full")
	cmd.Flags().StringVar(&options.pullURL, "pull-url", "", "link files and commits to the pull request at `url`")
	return cmd
}

func (a *App) runSummary(ctx context.Context, revisions string, options summaryOptions) error {
	level, err := notes.ParseLevel(options.level)
	if err != nil {
		return err
	}
	pull, err := url.Parse(options.pullURL)
	if err != nil || options.pullURL != "" && pull.Host == "" {
		return fmt.Errorf("--pull-url: %q is not a URL", options.pullURL)
	}
	l, err := a.openLookup(ctx)
	if err != nil {
		return err
	}
	base, head, err := l.Branch(ctx, revisions)
	if err != nil {
		return err
	}
	report, err := summary.Build(ctx, l.repo, l.cfg, summary.Options{Base: base, Head: head, Level: level})
	switch {
	case err != nil:
		return err
	case options.json:
		return a.printJSON(report)
	}
	if err := report.NothingToTell(base, head); err != nil {
		return err
	}
	return a.page(ctx, l.cfg, func(out screen) error {
		out.printf("%s", report.Markdown(pull.String(), summary.CommentSize))
		return nil
	})
}
