// Package pathname compares paths as agents log them: with forward slashes, and from any
// system. It looks at no file.
package pathname

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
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
	name = path.Clean(Composed(name))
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
func Below(folder, name string) (string, bool) {
	if len(name) < len(folder) || len(name) > len(folder) && name[len(folder)] != '/' {
		return "", false
	}
	head := name[:len(folder)]
	return cmp.Or(strings.TrimPrefix(name[len(folder):], "/"), "."), head == folder || HasDrive(folder) && strings.EqualFold(head, folder)
}

// IsAbsolute knows drives too, on any system.
func IsAbsolute(name string) bool {
	return strings.HasPrefix(name, "/") || HasDrive(name)
}

// HasDrive reports whether a path starts as C:/ does.
func HasDrive(name string) bool {
	return strings.HasPrefix(name[min(1, len(name)):], ":/")
}

// Composed returns a path in one Unicode form: macOS hands out both.
func Composed(name string) string {
	return norm.NFC.String(name)
}
