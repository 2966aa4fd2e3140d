package environ

import (
	"path/filepath"
	"runtime"
)

// CacheDir returns the user's folder for files that may be deleted at any time,
// or "" if there is none.
func CacheDir(env []string) string {
	return userDir(env, "XDG_CACHE_HOME", ".cache", "Library/Caches")
}

// StateDir returns the user's folder for small files that must last, or "" if
// there is none.
func StateDir(env []string) string {
	return userDir(env, "XDG_STATE_HOME", ".local/state", "Library/Application Support")
}

// DataDir returns the user's folder for files that cannot be made again, or "" if
// there is none.
func DataDir(env []string) string {
	return userDir(env, "XDG_DATA_HOME", ".local/share", "Library/Application Support")
}

func userDir(env []string, variable, unix, darwin string) string {
	home := Home(env)
	switch {
	case filepath.IsAbs(Get(env, variable)):
		return Get(env, variable)
	case runtime.GOOS == "windows" && Get(env, "LOCALAPPDATA") != "":
		return Get(env, "LOCALAPPDATA")
	case home == "":
		return ""
	case runtime.GOOS == "darwin":
		return filepath.Join(home, darwin)
	}
	return filepath.Join(home, unix)
}
