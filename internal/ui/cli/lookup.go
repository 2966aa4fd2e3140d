package cli

import (
	"context"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/capture"
	"github.com/git-ctx/ctx/internal/query"
)

// lookUp returns the function of a command that asks questions of a repository.
func (a *App) lookUp(run func(ctx context.Context, q *query.Query, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		q, err := a.openLookup(cmd.Context())
		if err != nil {
			return err
		}
		return run(cmd.Context(), q, args)
	}
}

// openLookup first finishes the notes that are still to be written.
func (a *App) openLookup(ctx context.Context) (*query.Query, error) {
	// Nearly all that a look-up allocates is live until it ends.
	debug.SetGCPercent(400)
	repo, cfg, err := a.open(ctx)
	if err != nil {
		return nil, err
	}
	// A read-only repository must still answer, and ctx status reports what stays queued.
	_ = capture.New(repo).Settle(ctx)
	return query.New(repo, cfg), nil
}

// splitOperands tells revisions from paths, by "--" or else by the first that names a
// file. A branch wins over a folder of the same name.
func (a *App) splitOperands(cmd *cobra.Command, args []string) (revisions, paths []string) {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		return args[:dash], args[dash:]
	}
	for i, arg := range args {
		if !a.exists(arg) {
			continue
		}
		if _, err := a.gitHere().ResolveCommit(cmd.Context(), arg); err != nil {
			return args[:i], args[i:]
		}
	}
	return args, nil
}
