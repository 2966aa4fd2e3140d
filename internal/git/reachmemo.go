package git

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/system/disk"
)

// A reachMemo says that some commits are in the history of none of some tips. That
// stays true for as long as a shallow clone has the same edge.
type reachMemo struct {
	Outside, Tips []string
	Shallow       string
}

// ReachableAgain is [Repo.Reachable] for a question that recurs with newer tips. To
// rule out an old commit, git walks back to its date. This keeps the answer in a
// cache of the name given, and the next time walks only the history that is new.
func (r *Repo) ReachableAgain(ctx context.Context, name string, commits, tips []string) ([]string, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	tips, err := r.PresentCommits(ctx, tips)
	if err != nil || len(tips) == 0 {
		return nil, err
	}
	path := r.StatePath("cache", "unreached-"+name+".json")
	shallow, _ := os.ReadFile(filepath.Join(r.CommonDir, "shallow"))
	var memo reachMemo
	if data, _ := os.ReadFile(path); json.Unmarshal(data, &memo) != nil || memo.Shallow != string(shallow) ||
		slices.ContainsFunc(memo.Tips, func(tip string) bool { return !IsID(tip) }) {
		memo = reachMemo{}
	}
	slices.Sort(memo.Outside)
	unknown := slices.DeleteFunc(slices.Clone(commits), func(id string) bool { return isAmong(memo.Outside, id) })
	inside, err := r.Reachable(ctx, unknown, tips)
	if err == nil && len(unknown) < len(commits) {
		var added []string
		added, err = r.commitsBetween(ctx, memo.Tips, tips)
		inside = append(inside, added...)
	}
	if err != nil {
		return nil, err
	}
	slices.Sort(inside)
	outside := slices.DeleteFunc(slices.Clone(commits), func(id string) bool { return isAmong(inside, id) })
	if len(outside) > 0 && os.MkdirAll(filepath.Dir(path), 0o777) == nil {
		data, _ := json.Marshal(reachMemo{outside, tips, string(shallow)}) // strings always encode
		_ = disk.ReplaceCache(path, data)                                  // it only saves time
	}
	return slices.DeleteFunc(slices.Clone(commits), func(id string) bool { return !isAmong(inside, id) }), nil
}

func isAmong(sorted []string, id string) bool {
	_, found := slices.BinarySearch(sorted, id)
	return found
}

// commitsBetween returns the history of the tips, less that of the bases.
func (r *Repo) commitsBetween(ctx context.Context, bases, tips []string) ([]string, error) {
	input := slices.Clone(tips)
	for _, base := range bases {
		input = append(input, "^"+base)
	}
	out, err := r.Command(ctx, "--no-replace-objects", "rev-list", "--ignore-missing", "--missing=allow-any", "--stdin").InputLines(input).Output()
	return strings.Fields(string(out)), err
}
