package capture

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/redact"
	"github.com/git-ctx/ctx/internal/redact/withhold"
	"github.com/git-ctx/ctx/internal/slim"
)

func (r *Recorder) slimOptions(s settings, roots []string, redactor *redact.Redactor) slim.Options {
	options := slim.Options{Roots: roots, Home: filepath.ToSlash(r.user.Home), Clean: redactor.Text}
	if len(s.Exclude) > 0 {
		options.Exclude = withhold.Open(r.repo, s.Git).Excluded
	}
	return options
}

// newRedactor returns one that knows the values in the work tree's own .env files:
// those at its root, and in the folders above the changes.
func (r *Recorder) newRedactor(s settings, changes []provenance.Change) (*redact.Redactor, error) {
	redactor, err := s.Redactor(r.user.Home)
	if err != nil {
		return nil, err
	}
	redactor.SparePaths(func() []string {
		paths, _ := r.repo.FilesAt(context.Background(), "HEAD") // without them, more is hidden
		return paths
	})
	for _, folder := range foldersAbove(changes) {
		redactor.LearnFolder(filepath.Join(r.repo.WorkTree, folder))
	}
	return redactor, nil
}

// foldersAbove stops where a project's settings are no longer likely, to bound the cost.
func foldersAbove(changes []provenance.Change) []string {
	const maxDepth, maxFolders = 2, 32
	folders := []string{"."}
	for _, change := range changes {
		names := strings.Split(change.Path, "/")
		for depth := 1; depth < len(names) && depth <= maxDepth && len(folders) < maxFolders; depth++ {
			if folder := filepath.Join(names[:depth]...); !slices.Contains(folders, folder) {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}
