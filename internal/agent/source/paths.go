package source

import (
	"strings"

	"github.com/git-ctx/ctx/internal/system/pathname"
)

// AbsPath returns name as a clean path with forward slashes, taken from dir if
// it is relative. Logs travel, so Windows paths are understood on any system.
func AbsPath(dir, name string) string { return pathname.Resolve(dir, name) }

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }

// Dashed turns each character outside A-Za-z0-9 into "-", as several agents do
// to name a project's folder. They count in UTF-16, where an emoji is two.
func Dashed(dir string) string {
	var name strings.Builder
	name.Grow(len(dir))
	for _, r := range dir {
		switch {
		case isLetter(r) || '0' <= r && r <= '9':
			name.WriteRune(r)
		case r > 0xFFFF:
			name.WriteString("--")
		default:
			name.WriteByte('-')
		}
	}
	return name.String()
}
