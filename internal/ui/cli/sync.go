package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/privacy"
	"github.com/git-ctx/ctx/internal/privacy/forget"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/system/wording"
	"github.com/git-ctx/ctx/internal/ui/jsondoc"
	"github.com/git-ctx/ctx/internal/ui/render"
)

func (a *App) syncCommand() *cobra.Command {
	var options privacy.SyncOptions
	var level string
	cmd := &cobra.Command{
		Use:   "sync [REMOTE]",
		Short: "Fetch teammates' notes, and publish yours",
		Long: "Fetch a remote's notes. If you agreed to share with that remote, also publish your notes\n" +
			"on the commits that it has. Text that a teammate has forgotten is removed here too.",
		Example: "  ctx sync\n  ctx sync --dry-run\n  ctx sync --dry-run --level prompts",
		Args:    cobra.MaximumNArgs(1),
		RunE: a.lookUp(func(ctx context.Context, q *query.Query, args []string) error {
			options.Remote = strings.Join(args, "")
			return a.runSync(ctx, q, options, level)
		}),
	}
	cmd.Flags().BoolVarP(&options.DryRun, "dry-run", "n", false, "print every record that would leave, and send nothing")
	cmd.Flags().StringVar(&level, "level", "", "with --dry-run, act as if sharing at `level`: lines, prompts or full")
	cmd.Flags().BoolVar(&a.asJSON, "json", false, "print the result as JSON")
	return cmd
}

func (a *App) runSync(ctx context.Context, q *query.Query, options privacy.SyncOptions, level string) (err error) {
	if level != "" {
		if !options.DryRun {
			return hint.Wrap(errors.New("--level needs --dry-run"), "ctx init --share=LEVEL sets the level")
		}
		if options.Level, err = notes.ParseLevel(level); err != nil {
			return err
		}
	}
	result, err := forget.Sync(ctx, q.Repo(), q.Config(), options)
	if result.Erased {
		a.say("removed forgotten text that this clone still had")
	}
	a.report(result.Remains)
	switch {
	case err != nil:
		return err
	case a.asJSON:
		return a.printJSON(jsondoc.NewSync(result.SyncResult, options.DryRun))
	case options.DryRun:
		err = a.page(ctx, func(p render.Page) { p.Publication(result.Published) })
	}
	a.describeSync(q.Config(), result.SyncResult, options.DryRun)
	return err
}

func (a *App) describeSync(cfg config.Config, result privacy.SyncResult, dryRun bool) {
	remote := result.Destination.Name()
	a.say("fetched %s from %s", wording.Count(result.Fetched, "new or changed note"), remote)
	sent := wording.Count(len(result.Published.Notes), "note")
	if tombstones := result.Published.Tombstones.Len(); tombstones > 0 {
		sent += " and " + wording.Count(tombstones, "tombstone")
	}
	switch {
	case cfg.Policy.Limit(notes.Full) == "":
		a.say("nothing is published: ctx.maxShare in %s allows no sharing", config.PolicyFile)
	case result.Level == "" && cfg.Share != "":
		a.say("nothing is published there: you share with %s only", cfg.ShareRemote)
	case result.Level == "":
		a.say("%v", privacy.ErrNotShared)
		a.suggest("ctx sync --dry-run --level full shows what ctx init --share would publish")
	case dryRun:
		a.say("would publish %s to %s, at level %s", sent, result.Destination.URL, result.Level)
	default:
		a.say("published %s to %s, at level %s", sent, remote, result.Level)
	}
}
