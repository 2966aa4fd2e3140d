package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/capture"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/ui/jsondoc"
	"github.com/git-ctx/ctx/internal/ui/render"
)

type diffOptions struct{ staged, json bool }

func (a *App) diffCommand() *cobra.Command {
	var options diffOptions
	cmd := &cobra.Command{
		Use:   "diff [REV | RANGE] [-- PATH...]",
		Short: "Show git's diff with the request behind each hunk",
		Long: "Print git's diff with each hunk's origin and request: of unstaged work, of staged work,\n" +
			"of all since REV, or of a range. As in a pull request, the diff starts at the merge base.\n" +
			"Uncommitted work is explained from the agents' logs, redacted, and nothing is stored.",
		Example: "  ctx diff\n  ctx diff --staged\n  ctx diff main..HEAD -- src",
		RunE: func(cmd *cobra.Command, args []string) error {
			revisions, paths := splitAtDash(cmd, args)
			if cmd.ArgsLenAtDash() < 0 {
				revisions, paths = a.splitAtFirstFile(cmd.Context(), args)
			}
			joined := strings.Join(revisions, "..")
			switch ranges := strings.Count(joined, ".."); {
			case ranges > 1:
				return hint.Wrap(errors.New("diff takes one range"), "ctx diff BASE..HEAD -- PATH")
			case ranges > 0 && options.staged:
				return hint.Wrap(errors.New("--staged takes no range"), "ctx diff --staged [REV]")
			}
			return a.runDiff(cmd.Context(), joined, paths, options)
		},
	}
	cmd.Flags().BoolVar(&options.staged, "staged", false, "end at the index, not the work tree")
	cmd.Flags().BoolVar(&options.staged, "cached", false, "the same as --staged")
	cmd.Flags().BoolVar(&options.json, "json", false, "print JSON")
	return cmd
}

func (a *App) runDiff(ctx context.Context, revisions string, paths []string, options diffOptions) error {
	l, err := a.openLookup(ctx)
	if err != nil {
		return err
	}
	if err := l.rootPaths(paths); err != nil {
		return err
	}
	var diff *query.Diff
	if strings.Contains(revisions, "..") {
		base, head, _ := l.Branch(ctx, revisions) // only a missing range fails
		diff, err = l.Diff(ctx, base, head, paths)
	} else {
		diff, err = l.diffUncommitted(ctx, revisions, paths, options.staged)
	}
	if err != nil {
		return err
	}
	defer a.warn(l.Caveats(ctx, diff.Commits))
	return a.answer(ctx, l.cfg, options.json, func() any { return jsondoc.NewDiff(diff) }, func(page render.Page) { page.Diff(diff) })
}

// diffUncommitted joins the recorder, which reads the logs, to look-up, which may not.
func (l lookup) diffUncommitted(ctx context.Context, base string, paths []string, staged bool) (_ *query.Diff, err error) {
	work := query.Uncommitted{Unstaged: !staged}
	work.Head, err = l.repo.ResolveCommit(ctx, "HEAD")
	if _, unborn := errors.AsType[*git.UnknownRevisionError](err); err != nil && !unborn {
		return nil, err
	}
	if work.Snapshot, err = l.repo.Snapshot(ctx, staged); err != nil {
		return nil, err
	}
	defer work.Close()
	if work.Changes, err = work.Diff(ctx, work.Head, work.Tip); err != nil {
		return nil, err
	}
	if work.Note, err = capture.New(l.repo).Preview(ctx, work.Head, work.Changes); err != nil {
		return nil, err
	}
	return l.UncommittedDiff(ctx, base, work, paths)
}
