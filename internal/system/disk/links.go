package disk

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// Links follows the symbolic links below a folder. It reads each folder once, so
// a text that names no file costs no I/O. It is safe for concurrent use.
type Links struct {
	Root    string
	folders sync.Map // relative path to map[string]fs.FileMode
}

// Follow returns where a path with a link in it leads, if that is below the root.
// Both are relative and have slashes. The end of the path need not exist.
func (l *Links) Follow(path string) (target string, found bool) {
	end := l.endOfLastLink(path)
	if end == 0 {
		return "", false
	}
	root, rootErr := filepath.EvalSymlinks(l.Root)
	target, err := filepath.EvalSymlinks(filepath.Join(l.Root, path[:end]))
	if rootErr != nil || err != nil {
		return "", false
	}
	target, found = Below(root, filepath.Join(target, path[end:]))
	return filepath.ToSlash(target), found
}

func (l *Links) endOfLastLink(path string) (end int) {
	start := 0
	for name := range strings.SplitSeq(path, "/") {
		kind, exists := l.entries(path[:start])[name]
		if !exists {
			break
		}
		if start += len(name) + len("/"); kind&fs.ModeSymlink != 0 {
			end = start - len("/")
		}
	}
	return end
}

func (l *Links) entries(folder string) map[string]fs.FileMode {
	if known, found := l.folders.Load(folder); found {
		return known.(map[string]fs.FileMode)
	}
	kinds := map[string]fs.FileMode{}
	entries, _ := os.ReadDir(filepath.Join(l.Root, folder)) // what is no folder has no entries
	for _, entry := range entries {
		kinds[entry.Name()] = entry.Type()
	}
	l.folders.Store(folder, kinds)
	return kinds
}
