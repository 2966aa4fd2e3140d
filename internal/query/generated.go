package query

import (
	"context"
	"maps"
	"path"
	"slices"

	"github.com/git-ctx/ctx/internal/git"
)

// lockFiles are those whose names do not end in ".lock".
var lockFiles = []string{
	"go.sum", "go.work.sum", "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "bun.lockb",
	"packages.lock.json", "Package.resolved", "gradle.lockfile", "pylock.toml", "conda-lock.yml", ".terraform.lock.hcl",
}

func isLockFile(name string) bool {
	return path.Ext(name) == ".lock" || slices.Contains(lockFiles, path.Base(name))
}

func isLFSPointer(lines []string) bool {
	const shortest, longest = 3, 13 // with extensions
	return shortest <= len(lines) && len(lines) <= longest && lines[0] == "version https://git-lfs.github.com/spec/v1"
}

// markGenerated sets Ignored by a commit's linguist-generated attribute, which
// can also bring a lock file back in. It never overrules ctx.ignore.
func (q *Query) markGenerated(ctx context.Context, commit string, lists ...[]File) error {
	paths := map[string]bool{}
	for _, files := range lists {
		for _, file := range files {
			paths[file.Path] = true
		}
	}
	marks, err := q.repo.Attribute(ctx, commit, "linguist-generated", slices.Collect(maps.Keys(paths)))
	for _, files := range lists {
		for i, file := range files {
			if mark, marked := marks[file.Path]; marked {
				files[i].Ignored = mark != "unset" && mark != "false" || file.Pointer || q.cfg.Ignore.Match(file.Path)
			}
		}
	}
	return err
}

// loadCounted is load for commits whose shares are shown. The first one's
// attributes serve them all.
func (q *Query) loadCounted(ctx context.Context, headers []git.Commit) ([]*Commit, error) {
	commits, err := q.load(ctx, headers, nil)
	if err != nil || len(commits) == 0 {
		return commits, err
	}
	lists := make([][]File, len(commits))
	for i, commit := range commits {
		lists[i] = commit.Files
	}
	return commits, q.markGenerated(ctx, commits[0].ID, lists...)
}
