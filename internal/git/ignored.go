package git

import (
	"context"
	"strings"
)

// Ignored returns those of the paths, given from the root, that are untracked and
// that an ignore rule covers. They need not exist.
func (r *Repo) Ignored(ctx context.Context, paths []string) (map[string]bool, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	// With "./" before it, no path is read as a pathspec's magic.
	input := "./" + strings.Join(paths, "\x00./") + "\x00"
	out, err := r.Command(ctx, "check-ignore", "-z", "--stdin").Input(strings.NewReader(input)).Output()
	const noneIgnored = 1
	if err != nil && ExitCode(err) != noneIgnored {
		return nil, err
	}
	ignored := map[string]bool{}
	for path := range strings.FieldsFuncSeq(string(out), func(r rune) bool { return r == 0 }) {
		ignored[strings.TrimPrefix(path, "./")] = true
	}
	return ignored, nil
}
