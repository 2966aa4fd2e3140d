package cli

import (
	"context"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/capture"
	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/system/disk"
	"github.com/git-ctx/ctx/internal/ui/render"
)

// A lookup is a repository that is open for questions.
type lookup struct {
	*query.Query
	repo *git.Repo
	cfg  config.Config
}

// openLookup first finishes the notes that are still to be written.
func (a *App) openLookup(ctx context.Context) (lookup, error) {
	// Nearly all that a look-up allocates is live until it ends.
	debug.SetGCPercent(400)
	repo, cfg, err := a.open(ctx)
	if err != nil {
		return lookup{}, err
	}
	// A read-only repository must still answer, and ctx status reports what stays queued.
	_ = capture.New(repo).Settle(ctx)
	return lookup{query.New(repo, cfg), repo, cfg}, nil
}

func (a *App) exists(typed string) bool { return disk.Exists(a.absolute(typed)) }

// splitAtDash returns the operands before "--" and after it.
func splitAtDash(cmd *cobra.Command, args []string) (before, after []string) {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		return args[:dash], args[dash:]
	}
	return args, nil
}

// answer prints a result as JSON, or as text in the pager.
func (a *App) answer(ctx context.Context, cfg config.Config, asJSON bool, document func() any, draw func(render.Page)) error {
	if asJSON {
		return a.printJSON(document())
	}
	return a.page(ctx, cfg, onPage(draw))
}

// warn reports what may be missing from an answer.
func (a *App) warn(caveats []error) {
	for _, caveat := range caveats {
		a.report(caveat)
	}
}

// rootPaths rewrites paths as they were typed to start at the repository's root.
func (l lookup) rootPaths(paths []string) (err error) {
	for i, path := range paths {
		if paths[i], err = l.repo.FromRoot(path); err != nil {
			return err
		}
	}
	return nil
}
