// Package users keeps the list of repositories that rely on hooks outside
// themselves, so that the last to leave can remove the hooks. The list is a file
// in the hooks' folder, and names each repository by its common directory.
package users

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/system/disk"
)

// Everyone stands in the list for a global install.
const Everyone = "(global)"

func listIn(dir string) string { return filepath.Join(dir, "ctx-repositories") }

// Listed reports whether a folder has a list.
func Listed(dir string) bool { return disk.Exists(listIn(dir)) }

// Join adds a user to a folder's list.
func Join(dir, user string) error {
	others, err := besides(dir, user)
	if err != nil {
		return err
	}
	return write(dir, append(others, user))
}

// Leave takes a user off a folder's list. If no other is left, it first calls
// removeHooks, so that a failure there leaves the list for another try.
func Leave(dir, user string, removeHooks func() error) error {
	others, err := besides(dir, user)
	if err != nil {
		return err
	}
	if len(others) > 0 {
		return write(dir, others)
	}
	if err := removeHooks(); err != nil {
		return err
	}
	return disk.Remove(listIn(dir))
}

// besides returns the other users that still exist.
func besides(dir, user string) ([]string, error) {
	data, err := os.ReadFile(listIn(dir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	listed := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
	return slices.DeleteFunc(listed, func(other string) bool { return other == user || other != Everyone && !disk.Exists(other) }), nil
}

func write(dir string, users []string) error {
	slices.Sort(users)
	return disk.Replace(listIn(dir), []byte(strings.Join(users, "\n")+"\n"), 0o644)
}
