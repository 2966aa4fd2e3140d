// Package environ reads and edits an environment held as a list, so that no
// code below main depends on the process's own.
package environ

import (
	"runtime"
	"slices"
	"strings"
)

// Lookup returns the value of name in env. The last setting wins.
func Lookup(env []string, name string) (string, bool) {
	for _, entry := range slices.Backward(env) {
		if key, value, _ := strings.Cut(entry, "="); sameName(key, name) {
			return value, true
		}
	}
	return "", false
}

// Get returns the value of name in env, or "".
func Get(env []string, name string) string {
	value, _ := Lookup(env, name)
	return value
}

// Getter returns a function like [os.Getenv] for env.
func Getter(env []string) func(string) string {
	return func(name string) string { return Get(env, name) }
}

// Home returns the user's home directory, or "".
func Home(env []string) string {
	if profile := Get(env, "USERPROFILE"); runtime.GOOS == "windows" && profile != "" {
		return profile
	}
	return Get(env, "HOME")
}

// Without returns a copy of env that lacks the names.
func Without(env []string, names ...string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		key, _, _ := strings.Cut(entry, "=")
		return slices.ContainsFunc(names, func(name string) bool { return sameName(key, name) })
	})
}

// Isolated returns an environment built from nothing, in which programs are
// found on path, the user's home is home, and git reads no system settings.
func Isolated(home, path string) []string {
	return []string{
		"HOME=" + home, "USERPROFILE=" + home, "PATH=" + path, "TZ=UTC",
		"GIT_CONFIG_NOSYSTEM=1", "GIT_TERMINAL_PROMPT=0",
	}
}

func sameName(a, b string) bool {
	return a == b || runtime.GOOS == "windows" && strings.EqualFold(a, b)
}
