package notetree

import (
	"context"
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

// History returns every blob in the history of notes commits. As for git, "^ID"
// leaves out a commit's history.
func History(ctx context.Context, repo *git.Repo, commits []string, where Whereabouts) ([]string, error) {
	out, err := repo.Command(ctx, "rev-list", "--objects", "--no-object-names", "--filter=object:type=blob",
		"--filter-provided-objects", "--ignore-missing", "--missing=print", "--stdin").InputLines(commits).Output()
	if err != nil {
		return nil, err
	}
	var present, absent []string
	for id := range strings.FieldsSeq(string(out)) {
		if missing, isMissing := strings.CutPrefix(id, "?"); !isMissing {
			present = append(present, id)
		} else if where == Anywhere {
			absent = append(absent, missing)
		}
	}
	return append(present, absent...), repo.PrefetchBlobs(ctx, absent)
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
