package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/privacy/forget"
	"github.com/git-ctx/ctx/internal/query"
)

func (a *App) forgetCommand() *cobra.Command {
	var options eraseOptions
	cmd := &cobra.Command{
		Use:   "forget REV|SESSION...",
		Short: "Remove the text of a session, or of a commit's note, for good",
		Long: "Remove prompts, messages and steps from every note that holds them, from the notes'\n" +
			"history, from ctx's caches and from the archive, which loses the whole session. Which\n" +
			"agent wrote each line stays. This cannot be undone.\n\n" +
			"A session is named by its id, by the start of it, or as AGENT:ID. REV may be a range.",
		Example: "  ctx forget HEAD\n  ctx forget --dry-run 5f0c2a9e\n  ctx forget --remote 5f0c2a9e",
		Args:    cobra.MinimumNArgs(1),
		RunE: a.lookUp(func(ctx context.Context, q *query.Query, names []string) error {
			return a.erase(ctx, q, options, func() (forget.Plan, error) { return forget.Named(ctx, q.Repo(), names) })
		}),
	}
	options.addFlags(cmd)
	return cmd
}
