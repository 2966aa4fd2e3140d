package source

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/git-ctx/ctx/internal/system/disk"
	"github.com/git-ctx/ctx/internal/system/pathname"
)

// Places tells which start directories are in a scope.
type Places struct {
	dirs     func() []string
	namesake string
	near     map[string]bool
	resolved map[string]string
}

// NewPlaces returns the places of a scope: its work trees, both as given and
// with symbolic links resolved.
func NewPlaces(scope Scope) Places {
	// Most agents are not installed, and never ask.
	dirs := sync.OnceValue(func() (dirs []string) {
		for _, dir := range scope.Dirs {
			dirs = append(dirs, pathname.Forms(filepath.Clean(dir))...)
			if resolved, err := filepath.EvalSymlinks(dir); err == nil && !slices.Contains(dirs, resolved) {
				dirs = append(dirs, resolved)
			}
		}
		return dirs
	})
	return Places{dirs, scope.Namesake, map[string]bool{}, map[string]string{}}
}

// Dirs returns the work trees, under each of their known names.
func (p Places) Dirs() []string { return slices.Clone(p.dirs()) }

// Near reports whether a session that started in dir is in scope. An empty dir
// is unknown, and so in scope.
func (p Places) Near(dir string) bool {
	if len(p.dirs()) == 0 || dir == "" {
		return true
	}
	near, known := p.near[dir]
	if !known {
		if near = p.related(dir) || WasNamesake(dir, p.namesake); !near {
			resolved := p.resolve(filepath.Clean(dir))
			near = resolved != "" && resolved != dir && p.related(resolved)
		}
		p.near[dir] = near
	}
	return near
}

// resolve follows a folder's symbolic links, or returns "". Hundreds of projects share
// a parent, which is looked at once.
func (p Places) resolve(dir string) string {
	resolved, known := p.resolved[dir]
	if known {
		return resolved
	}
	info, err := os.Lstat(dir)
	if parent := filepath.Dir(dir); err == nil && info.IsDir() && parent != dir && runtime.GOOS != "windows" { // which has short names too
		resolved = filepath.Join(p.resolve(parent), filepath.Base(dir))
	} else if err == nil {
		resolved, _ = filepath.EvalSymlinks(dir)
	}
	p.resolved[dir] = resolved
	return resolved
}

func (p Places) related(dir string) bool {
	return slices.ContainsFunc(p.dirs(), func(tree string) bool { return Within(dir, tree) || Within(tree, dir) })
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

// Wants reports whether the scope names a session.
func (s Scope) Wants(session string) bool { return slices.Contains(s.Sessions, session) }

// Stat returns log with its Size and Modified, and whether its Path is a
// regular file.
func Stat(log Log) (Log, bool) {
	info, err := os.Stat(log.Path)
	if err != nil || !info.Mode().IsRegular() {
		return log, false
	}
	log.Size, log.Modified = info.Size(), info.ModTime()
	return log, true
}
