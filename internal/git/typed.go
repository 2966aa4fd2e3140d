package git

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/git-ctx/ctx/internal/system/hint"
)

// FromRoot turns a path that the user typed into one from the repository's root.
func (r *Repo) FromRoot(typed string) (string, error) {
	name := path.Join(r.Prefix, filepath.ToSlash(typed))
	if filepath.IsAbs(typed) {
		name = relativeTo(r.WorkTree, typed)
	}
	if name == ".." || strings.HasPrefix(name, "../") {
		return "", hint.Wrap(fmt.Errorf("%s is outside this repository", typed), "name its repository with -C")
	}
	return path.Clean(name), nil
}

// relativeTo follows links to the root, but not a link that is the file itself.
func relativeTo(root, file string) string {
	if real, err := filepath.EvalSymlinks(file); err == nil && real == root {
		return "."
	}
	if dir, err := filepath.EvalSymlinks(filepath.Dir(file)); err == nil {
		file = filepath.Join(dir, filepath.Base(file))
	}
	relative, err := filepath.Rel(root, file)
	if err != nil {
		return ".."
	}
	return filepath.ToSlash(relative)
}

// AllFromRoot is [Repo.FromRoot] for any number of paths.
func (r *Repo) AllFromRoot(typed []string) (paths []string, err error) {
	paths = make([]string, len(typed))
	for i := range typed {
		if paths[i], err = r.FromRoot(typed[i]); err != nil {
			return nil, err
		}
	}
	return paths, nil
}
