package provenance

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/git-ctx/ctx/provenance/internal/shell"
)

// Touched returns the absolute paths that a call may have written or removed,
// shell commands included. A path may be a folder, which stands for any file
// below it.
func Touched(call *Call) []string {
	var paths []string
	for _, edit := range call.Edits {
		paths = append(paths, edit.Path, edit.From)
	}
	for _, effect := range summarize(call).Effects {
		if paths = append(paths, effect.Path); effect.Op == shell.Move {
			paths = append(paths, effect.From)
		}
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return path == "" })
}

func summarize(call *Call) shell.Summary {
	if call.Action != ActionCommand {
		return shell.Summary{}
	}
	return shell.Summarize(call.Target, call.Dir)
}

// roots are the folders that stand for the repository's root, longest first,
// since one work tree may be inside another.
type roots []string

func newRoots(folders []string) roots {
	var r roots
	for _, folder := range folders {
		if folder != "" {
			r = append(r, strings.TrimSuffix(composed(folder), "/"))
		}
	}
	slices.SortFunc(r, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	return r
}

// relative returns a path from the root, which is itself ".". A path outside
// the repository comes back absolute. One that was relative already is taken to
// start at the root.
func (r roots) relative(name string) (_ string, inside bool) {
	name = path.Clean(composed(name))
	if !isAbsolute(name) {
		return name, name != ".." && !strings.HasPrefix(name, "../")
	}
	for _, root := range r {
		if rest, ok := below(root, name); ok {
			return rest, true
		}
	}
	return name, false
}

// below returns the part of name that is below a folder.
func below(folder, name string) (string, bool) {
	if len(name) < len(folder) || len(name) > len(folder) && name[len(folder)] != '/' {
		return "", false
	}
	head := name[:len(folder)]
	return cmp.Or(strings.TrimPrefix(name[len(folder):], "/"), "."), head == folder || hasDrive(folder) && strings.EqualFold(head, folder)
}

func isAbsolute(name string) bool {
	return strings.HasPrefix(name, "/") || hasDrive(name)
}

func hasDrive(name string) bool {
	return strings.HasPrefix(name[min(1, len(name)):], ":/")
}

// composed returns a path in one Unicode form: macOS hands out both.
func composed(name string) string {
	return norm.NFC.String(name)
}
