package git

import (
	"context"
	"slices"
	"strings"
)

// Reachable returns those of the commits that are in the history of any of the
// tips, which are ids too. What the repository lacks is in no history.
func (r *Repo) Reachable(ctx context.Context, commits, tips []string) ([]string, error) {
	if len(tips) == 0 {
		return nil, nil
	}
	present, err := r.PresentCommits(ctx, commits)
	if err != nil || len(present) == 0 {
		return nil, err
	}
	input := slices.Clone(present)
	for _, tip := range tips {
		input = append(input, "^"+tip)
	}
	out, err := r.Command(ctx, "--no-replace-objects", "rev-list", "--ignore-missing", "--missing=allow-any", "--stdin").InputLines(input).Output()
	if err != nil {
		return nil, err
	}
	inside := make(map[string]bool, len(present))
	for _, id := range present {
		inside[id] = true
	}
	for id := range strings.FieldsSeq(string(out)) {
		delete(inside, id)
	}
	return slices.DeleteFunc(slices.Clone(commits), func(id string) bool { return !inside[id] }), nil
}
