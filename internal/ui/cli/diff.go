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

func (a *App) diffCommand() *cobra.Command {
	var staged bool
	cmd := &cobra.Command{
		Use:   "diff [REV | RANGE] [-- PATH...]",
		Short: "Show git's diff with the request behind each hunk",
		Long: "Print git's diff with each hunk's origin and request: of unstaged work, of staged work,\n" +
			"of all since REV, or of a range. As in a pull request, the diff starts at the merge base.\n" +
			"Uncommitted work is explained from the agents' logs, redacted, and nothing is stored.",
		Example: "  ctx diff\n  ctx diff --staged\n  ctx diff main..HEAD -- src",
	}
	cmd.Flags().BoolVar(&staged, "staged", false, "end at the index, not the work tree")
	cmd.Flags().BoolVar(&staged, "cached", false, "the same as --staged")
	cmd.RunE = a.lookUp(func(ctx context.Context, q *query.Query, args []string) error {
		revisions, paths := a.splitOperands(cmd, args)
		diff, err := findDiff(ctx, q, strings.Join(revisions, ".."), paths, staged)
		if err != nil {
			return err
		}
		defer a.report(q.Caveats(ctx, diff.Commits)...)
		return a.answer(ctx, func() any { return jsondoc.NewDiff(diff) }, func(page render.Page) { page.Diff(diff) })
	})
	return a.withJSON(cmd)
}

func findDiff(ctx context.Context, q *query.Query, revisions string, typed []string, staged bool) (*query.Diff, error) {
	paths, err := q.Repo().AllFromRoot(typed)
	switch ranges := strings.Count(revisions, ".."); {
	case ranges > 1:
		return nil, hint.Wrap(errors.New("diff takes one range"), "ctx diff BASE..HEAD -- PATH")
	case ranges > 0 && staged:
		return nil, hint.Wrap(errors.New("--staged takes no range"), "ctx diff --staged [REV]")
	case err != nil:
		return nil, err
	case ranges == 0:
		return diffUncommitted(ctx, q, revisions, paths, staged)
	}
	base, head, _ := q.Branch(ctx, revisions) // only a missing range fails
	return q.Diff(ctx, base, head, paths)
}

// diffUncommitted joins the recorder, which reads the logs, to look-up, which may not.
func diffUncommitted(ctx context.Context, q *query.Query, base string, paths []string, staged bool) (_ *query.Diff, err error) {
	work := query.Uncommitted{Unstaged: !staged}
	work.Head, err = q.Repo().ResolveCommit(ctx, "HEAD")
	if _, unborn := errors.AsType[*git.UnknownRevisionError](err); err != nil && !unborn {
		return nil, err
	}
	if work.Snapshot, err = q.Repo().Snapshot(ctx, staged); err != nil {
		return nil, err
	}
	defer work.Close()
	if work.Changes, err = work.Diff(ctx, work.Head, work.Tip); err != nil {
		return nil, err
	}
	if work.Note, err = capture.New(q.Repo()).Preview(ctx, work.Head, work.Changes); err != nil {
		return nil, err
	}
	return q.UncommittedDiff(ctx, base, work, paths)
}
