package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// Branch reads BASE, BASE..HEAD and BASE...HEAD alike, as a pull request does.
// Without them, it returns HEAD and the branch that it would be merged into.
func (q *Query) Branch(ctx context.Context, revisions string) (base, head string, err error) {
	if revisions != "" {
		base, head, _ = strings.Cut(revisions, "..")
		return cmp.Or(base, "HEAD"), cmp.Or(strings.TrimPrefix(head, "."), "HEAD"), nil
	}
	for _, base := range []string{"origin/HEAD", "main", "master"} {
		if _, err := q.repo.ResolveCommit(ctx, base); err == nil {
			return base, "HEAD", nil
		}
	}
	return "", "", hint.Wrap(errors.New("cannot tell which branch this one would be merged into"), "give a range, BASE..HEAD")
}

// ResolveCommit returns the id of the commit that a user's revision names.
func (q *Query) ResolveCommit(ctx context.Context, revision string) (string, error) {
	id, err := q.repo.ResolveCommit(ctx, revision)
	if _, unknown := errors.AsType[*git.UnknownRevisionError](err); unknown {
		return "", q.ifShallow(err)
	}
	return id, err
}

// checkRevisions returns the error of the first end of a range that names no commit.
func (q *Query) checkRevisions(ctx context.Context, ranges ...string) error {
	for _, text := range ranges {
		for end := range strings.SplitSeq(strings.Replace(strings.TrimPrefix(text, "^"), "...", "..", 1), "..") {
			if end == "" {
				continue
			}
			if _, err := q.ResolveCommit(ctx, end); err != nil {
				return err
			}
		}
	}
	return nil
}

// Commit returns the commit that a user's revision names.
func (q *Query) Commit(ctx context.Context, revision string) (*Commit, error) {
	id, err := q.ResolveCommit(ctx, revision)
	if err != nil {
		return nil, err
	}
	commits, err := q.Commits(ctx, []string{id})
	if err != nil || len(commits) == 0 {
		return nil, cmp.Or(err, fmt.Errorf("cannot read commit %s", id))
	}
	return commits[0], nil
}

// Among returns those of the commits that the revisions select, as in git log, and that
// change a file within the paths, which start at the root. An empty list rules nothing out.
func (q *Query) Among(ctx context.Context, commits, revisions, paths []string) ([]string, error) {
	if len(revisions) > 0 {
		out, err := q.repo.Command(ctx, slices.Concat([]string{"rev-list", "--end-of-options"}, revisions, []string{"--"})...).Output()
		if err != nil {
			return nil, cmp.Or(q.checkRevisions(ctx, revisions...), err)
		}
		wanted := slices.Sorted(slices.Values(commits))
		commits = slices.DeleteFunc(strings.Fields(string(out)), func(id string) bool {
			_, found := slices.BinarySearch(wanted, id)
			return !found
		})
	}
	if len(paths) == 0 {
		return commits, nil
	}
	commits, err := q.repo.PresentCommits(ctx, commits)
	if err != nil || len(commits) == 0 {
		return nil, err
	}
	args := append([]string{"rev-list", "--no-walk=unsorted", "--stdin", "--"}, literally(paths)...)
	out, err := q.repo.Command(ctx, args...).InputLines(commits).Output()
	return strings.Fields(string(out)), err
}
