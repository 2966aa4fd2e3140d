package cli

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/audit/index"
	"github.com/git-ctx/ctx/internal/capture"
	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/privacy"
	"github.com/git-ctx/ctx/internal/store/archive"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/system/wording"
)

// eraseOptions is what forget and prune have in common.
type eraseOptions struct {
	remote, yes, dryRun bool
	from                string
}

func (o *eraseOptions) addFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.remote, "remote", false, "also replace the notes' history on the remote, by a forced push")
	cmd.Flags().StringVar(&o.from, "from", "", "as --remote, for this `remote` or URL, whatever ctx.remote says")
	cmd.Flags().BoolVarP(&o.yes, "yes", "y", false, "do not ask before the forced push")
	cmd.Flags().BoolVarP(&o.dryRun, "dry-run", "n", false, "list the notes that would lose text, and change nothing")
}

func (o eraseOptions) onRemote() bool { return o.remote || o.from != "" }

// A choice names text to remove. No note has that of archiveOnly, so no one else need hear of it.
type choice func() (tombstones, archiveOnly []notes.Tombstone, err error)

// erase removes the text that choose names.
func (a *App) erase(ctx context.Context, repo *git.Repo, cfg config.Config, o eraseOptions, choose choice) error {
	var d privacy.Destination
	var remote *notes.Remote
	var err error
	if o.onRemote() {
		resolve := privacy.Resolve
		if o.from != "" {
			resolve = privacy.ResolveExactly
		}
		if d, err = resolve(ctx, repo, cfg, o.from); err != nil {
			return err
		}
		// Some of the text may be on the remote only. If it is down, this clone is still cleaned.
		remote = &d.Notes
		if _, err := privacy.Fetch(ctx, repo, d); err != nil {
			a.say("%v", err)
		}
	}
	tombstones, archiveOnly, err := choose()
	if err != nil {
		return err
	}
	affected, err := privacy.Affected(ctx, repo, tombstones)
	if err != nil {
		return err
	}
	fromArchive := slices.Concat(tombstones, archiveOnly)
	if o.dryRun {
		return errors.Join(a.listAffected(cfg, affected), a.eraseArchived(ctx, fromArchive, true))
	}
	if remote != nil && !o.yes && !a.confirm("remove text from %s, and replace the notes' history on %s?", wording.Count(len(affected), "note"), d.URL) {
		return hint.Wrap(errors.New("nothing was changed: a forced push needs your confirmation"), "add --yes")
	}
	archiveErr := a.eraseArchived(ctx, fromArchive, false)
	if slices.ContainsFunc(tombstones, func(t notes.Tombstone) bool { return t.Session == "" && len(t.SessionKeys()) > 0 }) {
		// No tombstone can name a closing message that is still to come.
		if err := capture.New(repo).Close(slices.Collect(maps.Keys(affected))); err != nil {
			return err
		}
	}
	erasure, err := privacy.Erase(ctx, repo, remote, tombstones)
	if erasure.CleanHere {
		a.describeErasure(erasure, len(affected), d)
	}
	return errors.Join(err, cmp.Or(erasure.Remains, archiveErr), index.Forget(ctx, a.Env, tombstones))
}

func (a *App) eraseArchived(ctx context.Context, tombstones []notes.Tombstone, dryRun bool) error {
	store, verb := archive.Open(a.Env), "would remove"
	sessions := store.Affected(tombstones)
	if !dryRun {
		if err := store.Forget(ctx, tombstones); err != nil {
			return err
		}
		verb = "removed"
	}
	if sessions > 0 {
		a.say("%s text of %s from the archive", verb, wording.Count(sessions, "session"))
	}
	return nil
}

func (a *App) listAffected(cfg config.Config, affected map[string]int) error {
	defer a.say("would remove text from %s", wording.Count(len(affected), "note"))
	return a.print(cfg, func(out screen) error {
		for _, commit := range slices.Sorted(maps.Keys(affected)) {
			out.printf("%s %s\n", commit, wording.Count(affected[commit], "record"))
		}
		return nil
	})
}

func (a *App) describeErasure(erasure privacy.Erasure, affected int, d privacy.Destination) {
	if affected == 0 {
		a.say("no note has text to remove")
	} else {
		a.say("removed text from %s and their history; who wrote each line is kept", wording.Count(affected, "note"))
	}
	if erasure.RemoteRewritten {
		a.say("replaced the notes' history on %s; teammates drop the text at their next ctx sync", d.Name())
	}
	switch {
	case affected == 0 || !erasure.OtherRemotes:
	case d.URL != "":
		a.say("if the text was published to another remote too, that one still has it")
		a.suggest("run this again with --from REMOTE")
	default:
		a.say("if the text was published, the remote's history still has it")
		a.suggest("run this again with --remote")
	}
}
