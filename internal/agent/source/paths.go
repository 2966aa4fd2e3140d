package source

import (
	"path"
	"strings"
)

// AbsPath returns name as a clean path with forward slashes, taken from dir if
// it is relative. Logs travel, so Windows paths are understood on any system.
func AbsPath(dir, name string) string {
	if name == "" {
		return ""
	}
	if len(name) > 1 && name[0] == '/' && hasDrive(name[1:]) {
		name = name[1:]
	}
	switch {
	case strings.HasPrefix(name, `\\`):
		return "/" + path.Clean(forward(name))
	case hasDrive(name):
		return strings.ToUpper(name[:1]) + path.Clean(forward(name[1:]))
	case name[0] == '/' || dir == "":
		return path.Clean(name)
	case hasDrive(dir):
		return AbsPath("", dir+"/"+name)
	}
	return path.Join(dir, name)
}

func forward(name string) string { return strings.ReplaceAll(name, `\`, "/") }

func hasDrive(name string) bool {
	return len(name) >= 3 && name[1] == ':' && (name[2] == '/' || name[2] == '\\') && isLetter(rune(name[0]))
}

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
