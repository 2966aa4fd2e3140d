package index

import (
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/git-ctx/ctx/internal/system/environ"
)

// A place is where a folder belongs. Outside a repository, tree and root are the
// folder itself. They use forward slashes.
type place struct {
	tree      string // the root of its work tree
	root      string // the root of the main work tree, which names the project
	commonDir string // empty outside a repository
}

// A locator finds places by looking at the disk: starting git for each of
// thousands of folders would take longer than reading their logs.
type locator struct {
	home  string
	known sync.Map
}

func newLocator(env []string) *locator { return &locator{home: resolve(environ.Home(env))} }

func (l *locator) locate(dir string) place {
	if found, ok := l.known.Load(dir); ok {
		return found.(place)
	}
	found := place{tree: dir, root: dir}
	// A log may come from another machine, and name a share that is slow to ask.
	if filepath.IsAbs(dir) && !strings.HasPrefix(dir, "//") {
		found = l.search(resolve(dir))
	}
	l.known.Store(dir, found)
	return found
}

// search stops below the home directory, which may be a repository of settings.
func (l *locator) search(start string) place {
	for dir := start; ; dir = filepath.Dir(dir) {
		if found, ok := repositoryAt(dir); ok {
			return found
		}
		if parent := filepath.Dir(dir); parent == dir || parent == l.home {
			return place{tree: filepath.ToSlash(start), root: filepath.ToSlash(start)}
		}
	}
}

func repositoryAt(dir string) (place, bool) {
	found := place{filepath.ToSlash(dir), filepath.ToSlash(dir), filepath.Join(dir, ".git")}
	info, err := os.Stat(found.commonDir)
	if err != nil || info.IsDir() {
		return found, err == nil
	}
	gitDir, ok := readPointer(found.commonDir, "gitdir:")
	found.commonDir = gitDir
	if common, linked := readPointer(filepath.Join(gitDir, "commondir"), ""); ok && linked {
		found.commonDir, found.root = common, strings.TrimSuffix(filepath.ToSlash(common), "/.git")
	}
	return found, ok
}

// readPointer returns the path that one of git's small files holds.
func readPointer(file, label string) (string, bool) {
	const largest = 8 << 10
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return "", false
	}
	content, err := os.ReadFile(file)
	target, labelled := strings.CutPrefix(string(content), label)
	if target = strings.TrimSpace(target); !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(file), target)
	}
	return resolve(target), err == nil && labelled
}

// resolve follows symbolic links in as much of a path as exists.
func resolve(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolve(parent), filepath.Base(path))
	}
	return path
}
