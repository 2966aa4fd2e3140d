package notetree

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/git"
)

// StaleLock is the age at which git's lock on a ref is taken for abandoned.
const StaleLock = 10 * time.Second

// BreakLock removes git's lock on a ref if it is older than age, and reports
// whether the ref is still locked. Git holds such a lock for a moment only, but
// one that a killed process left behind makes every amend fail.
func BreakLock(repo *git.Repo, ref string, age time.Duration) (locked bool) {
	path := refPath(repo, ref+".lock")
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	if time.Since(info.ModTime()).Abs() < age {
		return true
	}
	err = os.Remove(path)
	return err != nil && !errors.Is(err, fs.ErrNotExist)
}

// IsLockFailure reports whether git failed because another process held or moved a ref.
func IsLockFailure(err error) bool {
	failure, ok := errors.AsType[*git.Error](err)
	if !ok {
		return false
	}
	for _, sign := range []string{"File exists", "cannot lock references", "but expected", "reference already exists", "incorrect old value"} {
		if strings.Contains(failure.Stderr, sign) {
			return true
		}
	}
	return false
}
