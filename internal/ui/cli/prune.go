package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/privacy/forget"
	"github.com/git-ctx/ctx/internal/system/hint"
)

type pruneOptions struct {
	eraseOptions
	olderThan    string
	wholeArchive bool
}

func (a *App) pruneCommand() *cobra.Command {
	var options pruneOptions
	cmd := &cobra.Command{
		Use:   "prune",
		Short: "Remove the text that is older than ctx.retention",
		Long: "Remove old prompts, messages and steps from your notes and from this repository's sessions\n" +
			"in the archive, as ctx forget does. Which agent wrote each line stays. With --remote,\n" +
			"teammates' notes expire too. This cannot be undone.",
		Example: "  git config ctx.retention 90d && ctx prune\n  ctx prune --older-than 1y --dry-run",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.runPrune(cmd.Context(), options) },
	}
	cmd.Flags().StringVar(&options.olderThan, "older-than", "", "use this `age`, such as 90d, in place of ctx.retention")
	cmd.Flags().BoolVar(&options.wholeArchive, "archive", false, "prune every project's sessions in the archive, and no notes")
	options.addFlags(cmd)
	cmd.MarkFlagsMutuallyExclusive("archive", "remote")
	cmd.MarkFlagsMutuallyExclusive("archive", "from")
	return cmd
}

func (a *App) runPrune(ctx context.Context, options pruneOptions) error {
	var age time.Duration
	if options.olderThan != "" {
		var err error
		if age, err = config.ParseDuration(options.olderThan); err != nil {
			return fmt.Errorf("--older-than: %w", err)
		} else if age == 0 {
			return errNoRetention()
		}
	}
	if options.wholeArchive {
		return a.pruneArchive(ctx, age, options.dryRun)
	}
	q, err := a.openLookup(ctx)
	if err != nil {
		return err
	}
	if age = cmp.Or(age, q.Config().Retention); age == 0 {
		return errNoRetention()
	}
	cutoff := time.Now().Add(-age)
	return a.erase(ctx, q, options.eraseOptions, func() (forget.Plan, error) {
		return forget.Expired(ctx, q.Repo(), cutoff, options.onRemote())
	})
}

func errNoRetention() error {
	return hint.Wrap(errors.New("no retention is set, so nothing expires"), "git config ctx.retention 90d")
}

// pruneArchive uses each project's own retention if age is zero.
func (a *App) pruneArchive(ctx context.Context, age time.Duration, dryRun bool) error {
	var cutoff time.Time
	if age > 0 {
		cutoff = time.Now().Add(-age)
	}
	sessions, err := forget.PruneArchive(ctx, a.Env, cutoff, dryRun)
	if a.describeArchived(sessions, dryRun); sessions == 0 && err == nil {
		a.say("nothing in the archive has expired")
	}
	return err
}
