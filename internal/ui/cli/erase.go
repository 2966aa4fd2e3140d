package cli

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/privacy"
	"github.com/git-ctx/ctx/internal/privacy/forget"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/system/wording"
	"github.com/git-ctx/ctx/internal/ui/render"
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

// erase asks before a forced push, and tells what was removed.
func (a *App) erase(ctx context.Context, q *query.Query, o eraseOptions, choose func() (forget.Plan, error)) error {
	var d privacy.Destination
	var remote *notes.Remote
	var err error
	if o.onRemote() {
		resolve := privacy.Resolve
		if o.from != "" {
			resolve = privacy.ResolveExactly
		}
		if d, err = resolve(ctx, q.Repo(), q.Config(), o.from); err != nil {
			return err
		}
		// Some of the text may be on the remote only. If it is down, this clone is still cleaned.
		remote = &d.Notes
		if _, err := privacy.Fetch(ctx, q.Repo(), d); err != nil {
			a.say("%v", err)
		}
	}
	plan, err := choose()
	if err != nil {
		return err
	}
	if o.dryRun {
		defer a.describeArchived(plan.Archived, true)
		return a.listAffected(plan.Notes)
	}
	if remote != nil && !o.yes && !a.confirm("remove text from %s, and replace the notes' history on %s?", wording.Count(len(plan.Notes), "note"), d.URL) {
		return hint.Wrap(errors.New("nothing was changed: a forced push needs your confirmation"), "add --yes")
	}
	result, err := plan.Run(ctx, remote)
	if a.describeArchived(result.Archived, false); result.CleanHere {
		a.describeErasure(result, len(plan.Notes), d)
	}
	return err
}

func (a *App) describeArchived(sessions int, dryRun bool) {
	verb := "removed"
	if dryRun {
		verb = "would remove"
	}
	if sessions > 0 {
		a.say("%s text of %s from the archive", verb, wording.Count(sessions, "session"))
	}
}

func (a *App) listAffected(affected map[string]int) error {
	defer a.say("would remove text from %s", wording.Count(len(affected), "note"))
	return a.print(func(p render.Page) {
		for _, commit := range slices.Sorted(maps.Keys(affected)) {
			p.Printf("%s %s\n", commit, wording.Count(affected[commit], "record"))
		}
	})
}

func (a *App) describeErasure(erasure forget.Result, affected int, d privacy.Destination) {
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
