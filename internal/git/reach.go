package git

import (
	"context"
	"slices"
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
	outside, err := r.commitsBetween(ctx, tips, present)
	if err != nil {
		return nil, err
	}
	inside := make(map[string]bool, len(present))
	for _, id := range present {
		inside[id] = true
	}
	for _, id := range outside {
		delete(inside, id)
	}
	return slices.DeleteFunc(slices.Clone(commits), func(id string) bool { return !inside[id] }), nil
}
