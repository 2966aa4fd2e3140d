package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/privacy"
	"github.com/git-ctx/ctx/internal/privacy/forget"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/system/wording"
	"github.com/git-ctx/ctx/internal/ui/jsondoc"
	"github.com/git-ctx/ctx/internal/ui/render"
)

type syncOptions struct {
	dryRun, json bool
	level        string
}

func (a *App) syncCommand() *cobra.Command {
	var options syncOptions
	cmd := &cobra.Command{
		Use:   "sync [REMOTE]",
		Short: "Fetch teammates' notes, and publish yours",
		Long: "Fetch a remote's notes. If you agreed to share with that remote, also publish your notes\n" +
			"on the commits that it has. Text that a teammate has forgotten is removed here too.",
		Example: "  ctx sync\n  ctx sync --dry-run\n  ctx sync --dry-run --level prompts",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.runSync(cmd.Context(), strings.Join(args, ""), options)
		},
	}
	cmd.Flags().BoolVarP(&options.dryRun, "dry-run", "n", false, "print every record that would leave, and send nothing")
	cmd.Flags().StringVar(&options.level, "level", "", "with --dry-run, act as if sharing at `level`: lines, prompts or full")
	cmd.Flags().BoolVar(&options.json, "json", false, "print the result as JSON")
	return cmd
}

func (a *App) runSync(ctx context.Context, remote string, o syncOptions) error {
	options := privacy.SyncOptions{Remote: remote, DryRun: o.dryRun}
	if o.level != "" {
		if !o.dryRun {
			return hint.Wrap(errors.New("--level needs --dry-run"), "ctx init --share=LEVEL sets the level")
		}
		var err error
		if options.Level, err = notes.ParseLevel(o.level); err != nil {
			return err
		}
	}
	l, err := a.openLookup(ctx)
	if err != nil {
		return err
	}
	result, err := forget.Sync(ctx, l.repo, l.cfg, options)
	if result.Erased {
		a.say("removed forgotten text that this clone still had")
	}
	if result.Remains != nil {
		a.report(result.Remains)
	}
	switch {
	case err != nil:
		return err
	case o.json:
		return a.printJSON(jsondoc.NewSync(result.SyncResult, o.dryRun))
	case o.dryRun:
		err = a.page(ctx, l.cfg, onPage(func(p render.Page) { p.Publication(result.Published) }))
	}
	a.describeSync(l.cfg, result.SyncResult, o.dryRun)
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
