package pathname

import (
	"path"
	"strings"
)

// Resolve returns name as a clean path with forward slashes, taken from dir if it is
// relative. A drive's letter is in upper case, and a network path starts with two slashes.
func Resolve(dir, name string) string {
	if name == "" {
		return ""
	}
	windows := IsWindows(dir)
	if name[0] == '/' && HasDrive(Slashed(name[1:])) { // as in a file URL
		name = name[1:]
	}
	if slashed := Slashed(name); windows || HasDrive(slashed) || strings.HasPrefix(name, `\\`) {
		name, windows = slashed, true
	}
	switch {
	case IsAbsolute(name) && !windows && dir != "":
		return path.Clean(name) // elsewhere, two slashes are as good as one
	case IsAbsolute(name) || dir == "":
		return clean(name)
	}
	return clean(strings.TrimSuffix(dir, "/") + "/" + name)
}

// Slashed returns a Windows path with forward slashes, and without the prefix
// that lifts the limit on its length.
func Slashed(name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	for _, prefix := range [...]string{"//?/", "//./"} {
		rest, found := strings.CutPrefix(name, prefix)
		if share, remote := strings.CutPrefix(rest, "UNC/"); found && remote {
			return "//" + share
		} else if found && HasDrive(rest) {
			return rest
		}
	}
	return name
}

// clean is [path.Clean], except that it keeps a drive or a network path's start.
func clean(name string) string {
	switch {
	case HasDrive(name):
		return strings.ToUpper(name[:2]) + path.Clean(name[2:])
	case isNetwork(name):
		return "/" + path.Clean(name)
	}
	return path.Clean(name)
}

// IsAbsolute knows drives too, on any system.
func IsAbsolute(name string) bool { return strings.HasPrefix(name, "/") || HasDrive(name) }

// IsWindows reports whether a path starts with a drive or a network host.
func IsWindows(name string) bool { return HasDrive(name) || isNetwork(name) }

// HasDrive reports whether a path starts as C:/ does.
func HasDrive(name string) bool {
	return len(name) > 2 && name[1:3] == ":/" && ('a' <= name[0] && name[0] <= 'z' || 'A' <= name[0] && name[0] <= 'Z')
}

func isNetwork(name string) bool { return len(name) > 2 && name[:2] == "//" && name[2] != '/' }
