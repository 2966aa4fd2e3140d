package source

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/system/disk"
	"github.com/git-ctx/ctx/internal/system/pathname"
)

// Trees returns the scope's work trees, both as given and with symbolic links resolved.
// Most agents are not installed, and never ask.
func (s *Search) Trees() []string {
	if s.near == nil {
		s.near, s.resolved = map[string]bool{}, map[string]string{}
		for _, dir := range s.Dirs {
			s.trees = append(s.trees, pathname.Forms(filepath.Clean(dir))...)
			if resolved, err := filepath.EvalSymlinks(dir); err == nil && !slices.Contains(s.trees, resolved) {
				s.trees = append(s.trees, resolved)
			}
		}
	}
	return s.trees
}

// Near reports whether a session that started in dir is in scope. An empty dir
// is unknown, and so in scope.
func (s *Search) Near(dir string) bool {
	if len(s.Trees()) == 0 || dir == "" {
		return true
	}
	near, known := s.near[dir]
	if !known {
		if near = s.related(dir) || WasNamesake(dir, s.Namesake); !near {
			resolved := s.resolve(filepath.Clean(dir))
			near = resolved != "" && resolved != dir && s.related(resolved)
		}
		s.near[dir] = near
	}
	return near
}

// resolve follows a folder's symbolic links, or returns "". Hundreds of projects share
// a parent, which is looked at once.
func (s *Search) resolve(dir string) string {
	resolved, known := s.resolved[dir]
	if known {
		return resolved
	}
	info, err := os.Lstat(dir)
	if parent := filepath.Dir(dir); err == nil && info.IsDir() && parent != dir && runtime.GOOS != "windows" { // which has short names too
		resolved = filepath.Join(s.resolve(parent), filepath.Base(dir))
	} else if err == nil {
		resolved, _ = filepath.EvalSymlinks(dir)
	}
	s.resolved[dir] = resolved
	return resolved
}

func (s *Search) related(dir string) bool {
	return slices.ContainsFunc(s.Trees(), func(tree string) bool { return Within(dir, tree) || Within(tree, dir) })
}

// Within reports whether path is dir or lies below it.
func Within(path, dir string) bool {
	_, inside := pathname.Within(filepath.ToSlash(filepath.Clean(dir)), filepath.ToSlash(filepath.Clean(path)))
	return inside
}

// WasNamesake reports whether a folder is gone, and has a name in its path as work
// trees have their repository's: whole, or before a suffix.
func WasNamesake(dir, name string) bool {
	return name != "" && slices.ContainsFunc([]string{"/", "-", "_", "."}, func(end string) bool {
		return strings.Contains(filepath.ToSlash(dir)+"/", "/"+name+end)
	}) && !disk.Exists(dir)
}
