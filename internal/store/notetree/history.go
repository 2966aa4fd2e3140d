package notetree

import (
	"context"
	"errors"
	"path"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
)

// Whereabouts says what to do about the blobs that a partial clone lacks.
type Whereabouts int

const (
	// OnDisk leaves them out.
	OnDisk Whereabouts = iota
	// Anywhere downloads them.
	Anywhere
)

// History returns every note's blob in the history of notes commits. As for git, "^ID"
// leaves out a commit's history.
func History(ctx context.Context, repo *git.Repo, commits []string, where Whereabouts) ([]string, error) {
	// A clone without trees learns of its missing blobs only once it has the trees.
	const rounds = 3
	for range rounds {
		present, absent, err := objectsOf(ctx, repo, commits)
		if err != nil || where == OnDisk || len(absent) == 0 {
			return present, err
		}
		if err := repo.PrefetchBlobs(ctx, absent); err != nil {
			return nil, err
		}
	}
	return nil, errors.New("part of the notes' history is missing")
}

// objectsOf tells notes from folders by name: git's filter for blobs would hide missing trees.
func objectsOf(ctx context.Context, repo *git.Repo, commits []string) (notes, missing []string, err error) {
	out, err := repo.Command(ctx, "rev-list", "--objects", "--ignore-missing", "--missing=print", "--stdin").InputLines(commits).Output()
	for line := range strings.SplitSeq(string(out), "\n") {
		if id, isMissing := strings.CutPrefix(line, "?"); isMissing {
			missing = append(missing, id)
		} else if id, name, _ := strings.Cut(line, " "); len(path.Base(name)) > folderDigits {
			notes = append(notes, id)
		}
	}
	return notes, missing, err
}

// IsCutShort reports whether a shallow fetch left out part of a tip's history.
func (r *Reader) IsCutShort(ctx context.Context, tip Tip) (bool, error) {
	roots, err := r.repo.Run(ctx, "rev-list", "--max-parents=0", tip.Commit)
	for id := range strings.FieldsSeq(string(roots)) {
		if root, err := r.Tip(id); err != nil || root.Parent != "" {
			return true, err
		}
	}
	return false, err
}

// Reflog returns the commits that a ref's reflog keeps alive.
func Reflog(ctx context.Context, repo *git.Repo, ref string) ([]string, error) {
	out, err := repo.Run(ctx, "rev-list", "--walk-reflogs", ref, "--")
	return strings.Fields(string(out)), err
}

// Reset moves a ref from one commit to any other. It runs to its end, since git
// that is killed halfway leaves the ref locked.
func Reset(ctx context.Context, repo *git.Repo, ref, from, to string) error {
	BreakLock(repo, ref, StaleLock)
	_, err := repo.Run(context.WithoutCancel(ctx), "update-ref", ref, to, from)
	return err
}

// ClearReflog empties a ref's reflog, if it has one.
func ClearReflog(ctx context.Context, repo *git.Repo, ref string) error {
	if _, err := repo.Run(ctx, "reflog", "exists", ref); git.ExitCode(err) == 1 {
		return nil
	}
	_, err := repo.Run(context.WithoutCancel(ctx), "reflog", "expire", "--expire=all", "--expire-unreachable=all", ref)
	return err
}
