package git

import (
	"context"
	"strings"
)

// FilesAt returns the paths of a commit's files, in git's order and without submodules.
func (r *Repo) FilesAt(ctx context.Context, commit string) ([]string, error) {
	out, err := r.Run(ctx, "ls-tree", "-r", "-z", "--full-tree", commit)
	var paths []string
	for entry := range strings.SplitSeq(string(out), "\x00") {
		if about, path, _ := strings.Cut(entry, "\t"); strings.Contains(about, " blob ") {
			paths = append(paths, path)
		}
	}
	return paths, err
}
