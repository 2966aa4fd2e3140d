package query

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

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
