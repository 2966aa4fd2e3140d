package facts

import (
	"slices"
	"strings"
)

// Within reports whether a path is dir or lies below it. Both use forward slashes.
func Within(path, dir string) bool {
	rest, found := strings.CutPrefix(path, strings.TrimSuffix(dir, "/"))
	return found && dir != "" && (rest == "" || rest[0] == '/')
}

// isScratch reports whether the way from dir to a file leads through a folder
// where agents keep plans, memory and temporary files.
func isScratch(file, dir string) bool {
	folders, from := strings.Split(file, "/"), strings.Split(dir, "/")
	folders = folders[:len(folders)-1]
	shared := 0
	for shared < min(len(folders), len(from)) && folders[shared] == from[shared] {
		shared++
	}
	if Within(file, "/var/folders") && shared < 3 || Within(file, "/private/var/folders") && shared < 4 {
		return true
	}
	return slices.ContainsFunc(folders[shared:], func(name string) bool {
		return name == "tmp" || name == "Temp" || strings.HasPrefix(name, ".")
	})
}
