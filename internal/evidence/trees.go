package evidence

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/system/pathname"
)

// A pathSet is sorted hashes of paths. A collision only costs a needless read.
type pathSet []uint32

func newPathSet(hashes []uint32) pathSet {
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

func (s pathSet) meets(other pathSet) bool {
	if len(s) > len(other) {
		s, other = other, s
	}
	return slices.ContainsFunc(s, func(pathHash uint32) bool {
		_, found := slices.BinarySearch(other, pathHash)
		return found
	})
}

// anyPath is in the set of every segment that touched something in a work tree.
const anyPath = "/"

func hashPath(tree, relative string) uint32 {
	sum := hash(tree, pathname.Folded(relative))
	return uint32(sum ^ sum>>32)
}

// withFolders returns the set of files in a work tree and of the folders above
// them, since a command that touches a folder may write any file in it.
func withFolders(tree string, files []string) pathSet {
	hashes := []uint32{hashPath(tree, ".")}
	for _, file := range files {
		for ; file != "." && file != "/"; file = path.Dir(file) {
			hashes = append(hashes, hashPath(tree, file))
		}
	}
	return newPathSet(hashes)
}

// trees maps the paths in logs to work trees. All paths have forward slashes.
type trees struct {
	roots    []string // the longest first, since one work tree can lie in another
	aliases  []Alias
	resolved map[string]string // folders, with symbolic links followed
}

// A place is where a path lies in a work tree.
type place struct {
	tree     string
	relative string
	alias    string // the log's name for the tree's root, if it has another
}

func newTrees(workTrees []string, aliases []Alias) *trees {
	t := &trees{aliases: aliases, resolved: map[string]string{}}
	for _, root := range workTrees {
		t.roots = append(t.roots, filepath.ToSlash(root))
	}
	slices.SortFunc(t.roots, func(a, b string) int { return len(b) - len(a) })
	return t
}

// locate returns the places that a file or folder stood for at a time: one, or none, or
// the root of each work tree that lies in the folder.
func (t *trees) locate(name string, at time.Time) []place {
	tree, relative, found := t.within(name)
	if !found && len(t.aliases) > 0 {
		tree, relative, found = t.within(t.unalias(name, at))
	}
	if !found {
		name := path.Join(t.resolve(path.Dir(name)), path.Base(name))
		if tree, relative, found = t.within(name); !found {
			tree, relative, found = t.within(t.resolve(name))
		}
	}
	if found {
		alias, named := strings.CutSuffix(pathname.Composed(name), "/"+relative)
		if alias == tree || !named && relative != "." {
			alias = ""
		}
		places := []place{{tree, relative, alias}}
		if target, isLink := t.target(tree, relative); isLink {
			places = append(places, place{tree: tree, relative: target})
		}
		return places
	}
	var places []place
	for _, root := range t.roots {
		if _, inside := pathname.Within(name, root); inside {
			places = append(places, place{tree: root, relative: "."})
		}
	}
	return places
}

// target returns the path that a write to another really changes, if a symbolic
// link within the work tree leads there.
func (t *trees) target(tree, relative string) (string, bool) {
	target, inside := pathname.Within(tree, t.resolve(path.Join(tree, relative)))
	return target, inside && target != relative
}

// removed reports whether a session's folder is one inside a work tree that no
// longer exists. It may have been a work tree itself, as agents make for a task.
func (t *trees) removed(dir string) bool {
	if _, relative, found := t.within(dir); !found || relative == "." {
		return false
	}
	_, err := os.Lstat(dir)
	return errors.Is(err, fs.ErrNotExist)
}

func (t *trees) within(name string) (tree, relative string, found bool) {
	for _, root := range t.roots {
		if relative, inside := pathname.Within(root, name); inside {
			return root, relative, true
		}
	}
	return "", "", false
}

// resolve follows the symbolic links in as much of a path as still exists.
func (t *trees) resolve(name string) string {
	resolved, known := t.resolved[name]
	if known {
		return resolved
	}
	// A relative path would be taken from ctx's own folder, and a network path can hang.
	if parent := path.Dir(name); parent == name || !filepath.IsAbs(name) || strings.HasPrefix(name, "//") {
		resolved = name
	} else if target, err := filepath.EvalSymlinks(name); err == nil {
		resolved = filepath.ToSlash(target)
	} else {
		resolved = path.Join(t.resolve(parent), path.Base(name))
	}
	t.resolved[name] = resolved
	return resolved
}
