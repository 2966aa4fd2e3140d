package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/privacy/forget"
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
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.runForget(cmd.Context(), args, options)
		},
	}
	options.addFlags(cmd)
	return cmd
}

func (a *App) runForget(ctx context.Context, names []string, options eraseOptions) error {
	l, err := a.openLookup(ctx)
	if err != nil {
		return err
	}
	return a.erase(ctx, l.repo, l.cfg, options, func() (forget.Plan, error) { return forget.Named(ctx, l.repo, names) })
}
