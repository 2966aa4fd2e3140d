package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/query/search"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/system/plaintext"
	"github.com/git-ctx/ctx/internal/ui/jsondoc"
	"github.com/git-ctx/ctx/internal/ui/render"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

func (a *App) searchCommand() *cobra.Command {
	var options search.Options
	var kinds []string
	cmd := &cobra.Command{
		Use:   "search TEXT...",
		Short: "Search prompts, reasoning, commands and errors",
		Long: "Search every note, and list the best steps first. The text has no syntax: paste an\n" +
			"error to find the sessions that met a similar one. Without text, or with -, read\n" +
			"it from standard input. Put -- before text that starts with a dash.",
		Example: "  ctx search retry timeout\n  ctx search --kind error \"KeyError: 'price'\"\n  make test 2>&1 | ctx search\n" +
			"  ctx search --range main..HEAD --path src --since 30d timeout",
		RunE: a.lookUp(func(ctx context.Context, q *query.Query, args []string) (err error) {
			if options.Limit < 1 {
				return fmt.Errorf("--max-count must be at least 1, not %d", options.Limit)
			}
			if options.Kinds, err = search.ParseKinds(kinds...); err != nil {
				return err
			}
			if options.Text, err = a.searchText(args); err != nil {
				return err
			}
			result, err := search.New(q).Search(ctx, options)
			if err != nil {
				return err
			}
			if a.asJSON || len(result.Hits) > 0 {
				err = a.answer(ctx, func() any { return jsondoc.NewSearch(result) }, func(page render.Page) { page.Search(result) })
			}
			a.report(result.Caveats...)
			return cmp.Or(err, result.NothingFound())
		}),
	}
	flags := cmd.Flags()
	flags.IntVarP(&options.Limit, "max-count", "n", search.DefaultLimit, "list at most `number` steps")
	flags.StringSliceVar(&kinds, "kind", nil, fmt.Sprintf("only steps of these `kinds`: %s", search.Kinds))
	flags.StringArrayVar(&options.Revisions, "range", nil, "only the commits in `range`, such as main..HEAD; may be repeated")
	flags.StringArrayVar(&options.Paths, "path", nil, "only the commits that changed `path`; may be repeated")
	flags.StringSliceVar(&options.Agents, "agent", nil, "only the agent `name`; may be repeated")
	flags.StringVar(&options.Since, "since", "", "only steps from `date` on, such as 2026-03-01 or 30d")
	flags.StringVar(&options.Until, "until", "", "only steps up to and including `date`")
	return a.withJSON(cmd)
}

func (a *App) searchText(args []string) (string, error) {
	const maxInput = 16 << 20
	text := strings.Join(args, " ")
	if text == "-" || len(args) == 0 && !terminal.Is(a.Stdin) {
		input, err := io.ReadAll(io.LimitReader(a.Stdin, maxInput))
		if err != nil {
			return "", fmt.Errorf("cannot read standard input: %w", err)
		}
		input, _ = plaintext.Decode(input) // a program's output may have stray bytes, which are no words
		text = string(input)
	}
	if strings.TrimSpace(text) == "" {
		return "", hint.Wrap(errors.New("there is no text to search for"), "ctx search TEXT")
	}
	return text, nil
}
