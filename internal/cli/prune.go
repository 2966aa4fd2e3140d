package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/hint"
	"github.com/git-ctx/ctx/internal/privacy"
	"github.com/git-ctx/ctx/notes"
)

type pruneOptions struct {
	eraseOptions
	olderThan string
}

func (a *App) pruneCommand() *cobra.Command {
	var options pruneOptions
	cmd := &cobra.Command{
		Use:   "prune",
		Short: "Remove the text that is older than ctx.retention",
		Long: "Remove old prompts, messages and steps from your notes, as ctx forget does. Which agent\n" +
			"wrote each line stays. With --remote, teammates' notes expire too. This cannot be undone.",
		Example: "  git config ctx.retention 90d && ctx prune\n  ctx prune --older-than 1y --dry-run",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.runPrune(cmd.Context(), options) },
	}
	cmd.Flags().StringVar(&options.olderThan, "older-than", "", "use this `age`, such as 90d, in place of ctx.retention")
	options.addFlags(cmd)
	return cmd
}

func (a *App) runPrune(ctx context.Context, options pruneOptions) error {
	l, err := a.openLookup(ctx)
	if err != nil {
		return err
	}
	age := l.cfg.Retention
	if options.olderThan != "" {
		if age, err = config.ParseDuration(options.olderThan); err != nil {
			return fmt.Errorf("--older-than: %w", err)
		}
	}
	if age == 0 {
		return hint.Wrap(errors.New("no retention is set, so nothing expires"), "git config ctx.retention 90d")
	}
	return a.erase(ctx, l.repo, l.cfg, options.eraseOptions, func() ([]notes.Tombstone, error) {
		return privacy.Expired(ctx, l.repo, time.Now().Add(-age), options.onRemote())
	})
}
