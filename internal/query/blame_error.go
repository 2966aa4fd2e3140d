package query

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/system/wording"
)

// explainBlameError finds the cause of a failed blame, which git's own message
// often leaves open.
func (q *Query) explainBlameError(ctx context.Context, opts BlameOptions, err error) error {
	failure, ok := errors.AsType[*git.Error](err)
	if !ok || failure.ExitCode < 0 {
		return err
	}
	if revisionErr := q.checkRevisions(ctx, opts.Revision); revisionErr != nil {
		return revisionErr
	}
	message, _, _ := strings.Cut(strings.TrimPrefix(failure.Stderr, "fatal: "), "\n")
	info, statErr := os.Lstat(filepath.Join(q.repo.WorkTree, opts.Path))
	inWorkTree := q.repo.WorkTree != "" && statErr == nil
	noPath := strings.HasPrefix(message, "no such path") || strings.HasPrefix(message, "no such ref: HEAD")
	switch {
	case strings.Contains(message, " has only "):
		return hint.Wrap(fmt.Errorf("line out of range: %s", strings.TrimPrefix(message, "file ")), "ctx blame "+q.typed(opts.Path)+" numbers the lines")
	case strings.HasPrefix(message, "usage:") || strings.HasPrefix(message, "-L "):
		return hint.Wrap(fmt.Errorf("cannot find the lines -L %s", strings.Join(opts.Ranges, " -L ")), "give START,END or START,+COUNT, from 1, or :FUNCTION")
	case strings.HasPrefix(message, "could not open object name list"):
		_, list, _ := strings.Cut(message, ": ")
		return hint.Wrap(fmt.Errorf("cannot read %s, the list of revisions to ignore", list), "check --ignore-revs-file and git config blame.ignoreRevsFile")
	case inWorkTree && info.IsDir():
		return hint.Wrap(fmt.Errorf("%s is a directory", q.typed(opts.Path)), "ctx log -- "+q.typed(opts.Path))
	case noPath && opts.Revision == "" && inWorkTree:
		return hint.Wrap(fmt.Errorf("%s has never been committed, so it has no history", opts.Path), "git add "+q.typed(opts.Path)+" && git commit")
	case noPath && opts.Revision != "":
		return hint.Wrap(fmt.Errorf("%s has no file %s", opts.Revision, opts.Path), "git log --all -- "+q.typed(opts.Path))
	case noPath || strings.HasPrefix(message, "Cannot lstat"):
		return hint.Wrap(fmt.Errorf("no such file: %s", opts.Path), "git log --all -- "+q.typed(opts.Path)+" finds a commit that has it")
	}
	return err
}

// typed returns a path as the user would type it, in the current directory.
func (q *Query) typed(path string) string {
	if relative, err := filepath.Rel(filepath.Join("/", q.repo.Prefix), filepath.Join("/", path)); err == nil {
		path = filepath.ToSlash(relative)
	}
	if strings.ContainsAny(path, " \t'\"$&;|<>()*?`\\") {
		return wording.ShellWord(path)
	}
	return path
}
