package recovery

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/git"
)

// Most commits without a note never had one. Where nothing says otherwise, a look-up
// reads only so many notes that have no sketch yet, and so many more for each commit.
const (
	notesPerLookUp = 200
	notesPerCommit = 10
)

// A choice narrows the commits whose notes have no sketch to those that are read now.
type choice func(unread []string) ([]string, error)

func everyNote(unread []string) ([]string, error) { return unread, nil }

// choiceFor returns the choice for a look-up of commits, or nil if no note is worth reading.
func (f Finder) choiceFor(ctx context.Context, ids []string) (choice, error) {
	switch {
	case len(ids) == 0:
		return nil, nil
	case f.repo.IsPartial():
		return f.worthDownloading(ctx, ids)
	}
	return func(unread []string) ([]string, error) { return f.worthReading(ctx, ids, unread) }, nil
}

// worthReading takes every note if a message shows that its commit had one.
// Otherwise it prefers those that were written last before the commits were made.
func (f Finder) worthReading(ctx context.Context, ids, unread []string) ([]string, error) {
	allowance := notesPerLookUp + notesPerCommit*len(ids)
	if len(unread) <= allowance {
		return unread, nil
	}
	commits, err := f.repo.CommitsByID(ctx, ids)
	if len(commits) == 0 || slices.ContainsFunc(commits, namesOrigin) {
		return unread, err
	}
	latest := slices.MaxFunc(commits, func(a, b git.Commit) int { return a.Committer.When.Compare(b.Committer.When) })
	// A filter keeps a commit's date, and the note was written after that.
	until := latest.Committer.When.Add(time.Hour)
	near, err := f.noted(ctx, "--max-count="+strconv.Itoa(allowance), "--min-age="+seconds(until))
	return firstAmong(unread, slices.Concat(near, unread), allowance), err
}

// worthDownloading spares a partial clone the download of every note. It searches
// only if a commit's message shows that it had a note, and only among the notes
// written since shortly before such a commit.
func (f Finder) worthDownloading(ctx context.Context, ids []string) (choice, error) {
	const margin = 30 * 24 * time.Hour // a squash is younger than the notes of its commits
	commits, err := f.repo.CommitsByID(ctx, ids)
	if commits = slices.DeleteFunc(commits, func(commit git.Commit) bool { return !namesOrigin(commit) }); len(commits) == 0 {
		return nil, err
	}
	first := slices.MinFunc(commits, func(a, b git.Commit) int { return a.Author.When.Compare(b.Author.When) })
	return func(unread []string) ([]string, error) {
		recent, err := f.noted(ctx, "--max-age="+seconds(first.Author.When.Add(-margin)))
		return firstAmong(unread, recent, len(unread)), err
	}, nil
}

// noted returns the commits whose notes were written by the notes commits that
// git rev-list selects, the latest first. It reads no note.
func (f Finder) noted(ctx context.Context, limits ...string) ([]string, error) {
	writes, err := f.repo.Line(ctx, slices.Concat([]string{"rev-list"}, limits, []string{"--glob=refs/notes/"})...)
	if err != nil {
		return nil, err
	}
	paths, err := f.repo.Command(ctx, "diff-tree", "--stdin", "-r", "-m", "--root", "--no-commit-id", "--no-renames", "--name-only").
		InputLines(strings.Fields(writes)).Output()
	return strings.Fields(strings.ReplaceAll(string(paths), "/", "")), err
}

// firstAmong returns up to limit of the ids, each once, as they come in order.
func firstAmong(ids, order []string, limit int) (first []string) {
	left := make(map[string]bool, len(ids))
	for _, id := range ids {
		left[id] = true
	}
	for _, id := range order {
		if left[id] && len(first) < limit {
			first, left[id] = append(first, id), false
		}
	}
	return first
}

func seconds(t time.Time) string { return strconv.FormatInt(max(0, t.Unix()), 10) }
