package git

import (
	"context"
	"slices"
	"strings"
)

// Tracked returns the files in the index that are at or below the paths, which are
// given from the root.
func (r *Repo) Tracked(ctx context.Context, paths []string, ignoreCase bool) (files []string, err error) {
	const perProcess = 256 // a command line is short on Windows
	magic := ":(literal)"
	if ignoreCase {
		magic = ":(literal,icase)"
	}
	for some := range slices.Chunk(paths, perProcess) {
		args := []string{"ls-files", "-z", "--cached", "--"}
		for _, path := range some {
			args = append(args, magic+path)
		}
		out, err := r.Command(ctx, args...).Env("GIT_LITERAL_PATHSPECS=0").Output()
		if err != nil {
			return nil, err
		}
		files = slices.AppendSeq(files, strings.FieldsFuncSeq(string(out), func(r rune) bool { return r == 0 }))
	}
	return files, nil
}
