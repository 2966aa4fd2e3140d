package projects

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/system/disk"
)

// The search for symbolic links gives up after this many folders or entries.
const (
	maxFolders = 64
	maxEntries = 10_000
)

// sortByPlace splits the names of project folders into those that may stand for
// a directory in, below or above one of the work trees, and the rest. Names lose detail,
// so the first kind can include a neighbour. It also has those with the namesake in them.
func sortByPlace(s *source.Search, names []string, name func(string) string) (near, far []string) {
	if len(names) == 0 || len(s.Trees()) == 0 {
		return names, nil
	}
	trees, key := s.Trees(), func(dir string) string { return strings.ToLower(name(dir)) }
	near, far = split(names, key, trees)
	if aliases := findAliases(far, key, trees); len(aliases) > 0 {
		near, far = split(names, key, append(aliases, trees...))
	}
	if s.Namesake != "" {
		far = slices.DeleteFunc(far, func(project string) bool {
			named := strings.Contains(key(project), key(s.Namesake))
			if named {
				near = append(near, project)
			}
			return named
		})
	}
	return near, far
}

func split(names []string, key func(string) string, trees []string) (near, far []string) {
	above := map[string]bool{}
	var below []string
	for _, dir := range trees {
		below = append(below, strings.TrimSuffix(key(filepath.Join(dir, "x")), "x"))
		for above[key(dir)] = true; filepath.Dir(dir) != dir; {
			dir = filepath.Dir(dir)
			above[key(dir)] = true
		}
	}
	for _, name := range names {
		k := key(name)
		if above[k] || slices.ContainsFunc(below, func(prefix string) bool { return strings.HasPrefix(k, prefix) }) {
			near = append(near, name)
		} else {
			far = append(far, name)
		}
	}
	return near, far
}

// findAliases returns paths that lead into trees through a symbolic link. A
// folder's name cannot be turned back into a path, so it walks down from the
// root, and only into directories that some name continues.
func findAliases(names []string, key func(string) string, trees []string) (aliases []string) {
	keys := make([]string, len(names))
	for i, name := range names {
		keys[i] = key(name) + "-"
	}
	slices.Sort(keys)
	queue := []string{filepath.VolumeName(trees[0]) + string(filepath.Separator)}
	for i, budget := 0, maxEntries; len(keys) > 0 && i < min(len(queue), maxFolders) && budget > 0; i++ {
		entries := someEntries(queue[i], budget)
		budget -= len(entries)
		for _, entry := range entries {
			isLink := entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0 // a junction is irregular
			if !isLink && !entry.IsDir() {
				continue
			}
			path := filepath.Join(queue[i], entry.Name())
			named, continued := lookUp(keys, key(path)+"-")
			if isLink && (named || continued) {
				aliases = append(aliases, aliasesThrough(path, trees)...)
			}
			if continued {
				queue = append(queue, path)
			}
		}
	}
	return aliases
}

// lookUp reports whether sorted keys has key, and whether it has a longer one
// that starts with it.
func lookUp(keys []string, key string) (named, continued bool) {
	i, named := slices.BinarySearch(keys, key)
	for i < len(keys) && keys[i] == key {
		i++
	}
	return named, i < len(keys) && strings.HasPrefix(keys[i], key)
}

func someEntries(dir string, limit int) []fs.DirEntry {
	// The final dot makes the open fail at once on anything but a directory.
	file, err := os.Open(dir + string(filepath.Separator) + ".")
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	entries, _ := file.ReadDir(limit)
	return entries
}

func aliasesThrough(link string, trees []string) (aliases []string) {
	target, err := filepath.EvalSymlinks(link)
	if err != nil {
		return nil
	}
	for _, tree := range trees {
		if rest, inside := disk.Below(target, tree); inside {
			aliases = append(aliases, filepath.Join(link, rest))
		} else if source.Within(target, tree) {
			aliases = append(aliases, link)
		}
	}
	return aliases
}
