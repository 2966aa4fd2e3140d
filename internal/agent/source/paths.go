package source

import (
	"path/filepath"
	"strings"

	"github.com/git-ctx/ctx/internal/system/pathname"
)

// AbsPath returns name as a clean path with forward slashes, taken from dir if
// it is relative. Logs travel, so Windows paths are understood on any system.
func AbsPath(dir, name string) string { return pathname.Resolve(dir, name) }

// Dashed turns each character outside A-Za-z0-9 into "-", as several agents do
// to name a project's folder. They count in UTF-16, where an emoji is two.
func Dashed(dir string) string {
	var name strings.Builder
	name.Grow(len(dir))
	for _, r := range dir {
		switch {
		case 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9':
			name.WriteRune(r)
		case r > 0xFFFF:
			name.WriteString("--")
		default:
			name.WriteByte('-')
		}
	}
	return name.String()
}

// Under returns a path below a folder, or "" if the folder is.
func Under(dir string, names ...string) string {
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, filepath.Join(names...))
}

// Stem returns a name without an extension, be the file compressed or not, and whether it had it.
func Stem(name, extension string) (string, bool) {
	return strings.CutSuffix(strings.TrimSuffix(name, Compressed), extension)
}

// HasExtension is the second result of [Stem].
func HasExtension(name, extension string) bool {
	_, has := Stem(name, extension)
	return has
}
