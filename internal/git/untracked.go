package git

import (
	"context"
	"strings"
)

// Untracked returns those of the paths, given from the root, that the index lacks
// and that either exist in the work tree or would be ignored if they did.
func (r *Repo) Untracked(ctx context.Context, paths []string) (map[string]bool, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	// With "./" before it, no path is read as a pathspec's magic.
	input := "./" + strings.Join(paths, "\x00./") + "\x00"
	ignored, err := r.Command(ctx, "check-ignore", "-z", "--stdin").Input(strings.NewReader(input)).Output()
	const noneIgnored = 1
	if err != nil && ExitCode(err) != noneIgnored {
		return nil, err
	}
	others, err := r.Run(ctx, append([]string{"--literal-pathspecs", "ls-files", "-z", "--others", "--"}, paths...)...)
	untracked := map[string]bool{}
	for path := range strings.FieldsFuncSeq(string(ignored)+string(others), func(r rune) bool { return r == 0 }) {
		untracked[strings.TrimPrefix(path, "./")] = true
	}
	return untracked, err
}
