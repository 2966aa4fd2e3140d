package notetree

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/system/disk"
)

// maxRestorePoints bounds the search of a reflog for a commit that is whole.
const maxRestorePoints = 100

// Damage is the refs of ctx's notes, local or fetched, that would make git fail.
type Damage struct {
	Broken []string // git flushes neither refs nor new objects, so a power cut can empty them
	Locked []string
}

// Inspect finds the damage from git's files, and starts no process.
func Inspect(repo *git.Repo) (d Damage) {
	_ = fs.WalkDir(os.DirFS(repo.CommonDir), "refs/notes", func(name string, entry fs.DirEntry, err error) error {
		switch ref, isLock := strings.CutSuffix(name, ".lock"); {
		case err != nil || entry.IsDir() || ref != Ref && !IsTrackingRef(ref):
		case isLock:
			d.Locked = append(d.Locked, ref)
		case isBroken(repo, ref):
			d.Broken = append(d.Broken, ref)
		}
		return nil // a repository may have no such folder
	})
	return d
}

func isBroken(repo *git.Repo, ref string) bool {
	content, err := os.ReadFile(refPath(repo, ref))
	id := strings.TrimSpace(string(content))
	if err != nil || strings.HasPrefix(id, "ref:") {
		return false
	}
	return !git.IsID(id) || isEmpty(filepath.Join(repo.CommonDir, "objects", id[:2], id[2:]))
}

// HasFile reports whether a ref has a file of its own, whatever that holds.
func HasFile(repo *git.Repo, ref string) bool { return disk.Exists(refPath(repo, ref)) }

// Restore points a broken ref at the latest commit in its reflog that is whole, or
// else at spare, which may be empty. Failing both, it deletes the ref's file.
// Git refuses to change a broken ref, so the file is written from here.
func Restore(ctx context.Context, repo *git.Repo, ref, spare string) error {
	dropEmptyObjects(repo)
	path := refPath(repo, ref)
	for _, id := range append(loggedCommits(repo, ref), spare) {
		if !git.IsID(id) {
			continue
		}
		_, err := repo.Run(ctx, "rev-list", "--objects", "--quiet", "--missing=allow-promisor", id, "--")
		if err == nil {
			return disk.Replace(path, []byte(id+"\n"), disk.ModeOr(path, 0o644))
		} else if git.ExitCode(err) < 0 {
			return err
		}
	}
	return disk.Remove(path)
}

// loggedCommits returns the latest first.
func loggedCommits(repo *git.Repo, ref string) (ids []string) {
	log, _ := os.ReadFile(refPath(repo, "logs/"+ref)) // git may keep none
	for line := range strings.Lines(string(log)) {
		if fields := strings.Fields(line); len(fields) > 1 {
			ids = append(ids, fields[1])
		}
	}
	slices.Reverse(ids)
	return ids[:min(len(ids), maxRestorePoints)]
}

// dropEmptyObjects deletes files that hold nothing, yet make git take their objects for stored.
func dropEmptyObjects(repo *git.Repo) {
	objects := filepath.Join(repo.CommonDir, "objects")
	names, _ := fs.Glob(os.DirFS(objects), "??/*") // the pattern is valid
	for _, name := range names {
		if path := filepath.Join(objects, name); git.IsID(commitOf(name)) && isEmpty(path) {
			_ = os.Remove(path) // git then names the file
		}
	}
}

func isEmpty(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Size() == 0
}

func refPath(repo *git.Repo, ref string) string {
	return filepath.Join(repo.CommonDir, filepath.FromSlash(ref))
}
