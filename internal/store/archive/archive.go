// Package archive keeps redacted, compressed copies of agents' logs in the
// user's data folder, for when the agents have deleted them.
//
// A copy has its original's format and its place among its neighbours, so the
// agents' readers read it as they would the original. Each describes itself in a
// label and is replaced in one step: there is no index to fall out of step.
// [Archive.Save] makes copies, [Find] lists them beside the logs that still
// exist, and [Archive.Forget] takes text out again.
// docs/internals/formats.md defines the format.
package archive

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/system/disk"
	"github.com/git-ctx/ctx/internal/system/environ"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// Format is the version that this release writes. It reads all up to that one.
const Format = 1

// What is in an archive's folder.
const (
	formatFile = "format"
	ledgerFile = "forgotten.json"
	linksFile  = "links.json"
	lockFile   = "lock"
	copiesDir  = "logs"
	scratchDir = "tmp"
)

const privateDir = 0o700

// An Archive is one user's copies. It need not exist yet.
type Archive struct {
	dir  string // empty if the user has no data folder
	env  []string
	user agent.Env
}

// Open returns the archive of the user with an environment. It does no I/O.
func Open(env []string) *Archive {
	user := agent.EnvOf(env)
	dir := filepath.Join(environ.DataDir(env), "ctx", "archive")
	if chosen := "CTX_ARCHIVE_DIR"; user.Var(chosen) != "" {
		dir = filepath.Clean(user.Dir(chosen))
	}
	// An archive must not land in whatever folder ctx happens to run in.
	if !filepath.IsAbs(dir) {
		dir = ""
	}
	return &Archive{dir, env, user}
}

// Dir returns the archive's folder.
func (a *Archive) Dir() string { return a.dir }

func (a *Archive) path(elements ...string) string {
	return filepath.Join(append([]string{a.dir}, elements...)...)
}

// exists fails for an archive that this release must not touch.
func (a *Archive) exists() (bool, error) {
	if a.dir == "" {
		return false, nil
	}
	text, err := os.ReadFile(a.path(formatFile))
	if errors.Is(err, fs.ErrNotExist) {
		_, err := os.Stat(a.path(copiesDir, "1"))
		return err == nil, nil
	}
	// Each copy states its format too, so a damaged file here stops nothing.
	if version, _ := strconv.Atoi(strings.TrimSpace(string(text))); version > Format {
		return true, hint.Wrap(fmt.Errorf("the archive in %s has format %d, from a newer ctx", a.dir, version), "upgrade ctx")
	}
	return true, nil
}

// create makes the archive's folder, or makes it private again.
func (a *Archive) create() error {
	if a.dir == "" {
		return hint.Wrap(errors.New("the archive has no folder"), "set HOME, or CTX_ARCHIVE_DIR to an absolute path")
	}
	entries, _ := os.ReadDir(a.dir) // first, in case another run is creating it
	exists, err := a.exists()
	if err != nil {
		return err
	}
	if !exists && len(entries) > 0 {
		return hint.Wrap(fmt.Errorf("%s holds files that are not an archive", a.dir), "set CTX_ARCHIVE_DIR to a new folder")
	}
	if err := os.MkdirAll(a.dir, privateDir); err != nil {
		return err
	}
	if !exists {
		err = os.WriteFile(a.path(formatFile), fmt.Appendln(nil, Format), 0o600)
	}
	return errors.Join(err, os.Chmod(a.dir, privateDir))
}

// locked runs work as the archive's only writer. Readers need no lock.
func (a *Archive) locked(ctx context.Context, work func() error) error {
	lock := flock.New(a.path(lockFile), flock.SetPermissions(0o600))
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return fmt.Errorf("locking the archive: %w", err)
	}
	defer func() { _ = lock.Unlock() }() // the lock ends with the process anyway
	// What a killed run left half written may hold text that is now forgotten.
	if err := os.RemoveAll(a.path(scratchDir)); err != nil {
		return err
	}
	if err := os.Mkdir(a.path(scratchDir), privateDir); err != nil {
		return err
	}
	return work()
}

// replace writes a file so that, even after a power cut, it is whole or as before.
func (a *Archive) replace(path string, write func(io.Writer) error) error {
	file, err := os.CreateTemp(a.path(scratchDir), "")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }() // it is gone if all went well
	if err := errors.Join(write(file), file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), privateDir); err != nil {
		return err
	}
	return disk.Rename(file.Name(), path)
}

// remove deletes copies, and the folders that this leaves empty.
func (a *Archive) remove(copies ...stored) error {
	for _, c := range copies {
		if err := disk.Remove(c.path); err != nil {
			return err
		}
		for dir := filepath.Dir(c.path); dir != a.path(copiesDir) && os.Remove(dir) == nil; {
			dir = filepath.Dir(dir)
		}
	}
	return nil
}
