package git

import (
	"bufio"
	"context"
	"strings"
)

// PatchIDs returns each commit's stable patch id, which is the same for the same
// change whatever its line numbers. Merges and empty commits have none.
func (r *Repo) PatchIDs(ctx context.Context, commits []string) (map[string]string, error) {
	ids := make(map[string]string, len(commits))
	if len(commits) == 0 {
		return ids, nil
	}
	diffs := r.Command(ctx, "diff-tree", "--stdin", "--root", "-r", "--patch", "--full-index", "--no-renames", "--no-ext-diff", "--no-textconv")
	err := diffs.InputLines(commits).Stream(func(patches *bufio.Reader) error {
		out, err := r.Command(ctx, "patch-id", "--stable").Input(patches).Output()
		for line := range strings.Lines(string(out)) {
			if id, commit, found := strings.Cut(strings.TrimSpace(line), " "); found {
				ids[commit] = id
			}
		}
		return err
	})
	return ids, err
}
