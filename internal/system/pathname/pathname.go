// Package pathname compares paths as agents log them: with forward slashes, and from any
// system. It looks at no file.
package pathname

import (
	"cmp"
	"slices"
	"strings"
)

// Roots are the folders that stand for the repository's root, longest first,
// since one work tree may be inside another.
type Roots []string

// NewRoots leaves out empty names.
func NewRoots(folders []string) Roots {
	var r Roots
	for _, folder := range folders {
		if folder != "" {
			r = append(r, strings.TrimSuffix(Composed(folder), "/"))
		}
	}
	slices.SortFunc(r, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	return r
}

// Relative returns a path from the root, which is itself ".". A path outside
// the repository comes back absolute. One that was relative already is taken to
// start at the root.
func (r Roots) Relative(name string) (_ string, inside bool) {
	name = clean(Composed(name))
	if !IsAbsolute(name) {
		return name, name != ".." && !strings.HasPrefix(name, "../")
	}
	for _, root := range r {
		if rest, ok := Below(root, name); ok {
			return rest, true
		}
	}
	return name, false
}

// Below returns the part of name that is below a folder.
func Below(folder, name string) (string, bool) { return below(folder, name, false) }

func below(folder, name string, anyCase bool) (string, bool) {
	if len(name) < len(folder) || len(name) > len(folder) && name[len(folder)] != '/' {
		return "", false
	}
	head := name[:len(folder)]
	return cmp.Or(strings.TrimPrefix(name[len(folder):], "/"), "."), head == folder || (anyCase || IsWindows(folder)) && strings.EqualFold(head, folder)
}
