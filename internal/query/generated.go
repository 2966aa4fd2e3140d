package summary

import (
	"context"
	"path"
	"slices"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/query"
)

// lockFiles are those whose names do not end in ".lock".
var lockFiles = []string{
	"go.sum", "go.work.sum", "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "bun.lockb",
	"packages.lock.json", "Package.resolved", "gradle.lockfile", "pylock.toml", "conda-lock.yml", ".terraform.lock.hcl",
}

// generatedFiles returns the paths that stay out of the share: those that
// ctx.ignore names, those that the head marks linguist-generated, and lock files
// unless it marks them as not generated.
func generatedFiles(ctx context.Context, repo *git.Repo, span *query.Range) (map[string]bool, error) {
	paths := make([]string, len(span.Files))
	for i, file := range span.Files {
		paths[i] = file.Path
	}
	marks, err := repo.Attribute(ctx, span.Head, "linguist-generated", paths)
	if err != nil {
		return nil, err
	}
	generated := map[string]bool{}
	for _, file := range span.Files {
		mark, marked := marks[file.Path]
		isLock := path.Ext(file.Path) == ".lock" || slices.Contains(lockFiles, path.Base(file.Path))
		generated[file.Path] = file.Ignored || marked && mark != "unset" && mark != "false" || !marked && isLock
	}
	return generated, nil
}
