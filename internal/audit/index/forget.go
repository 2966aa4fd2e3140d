package index

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/system/environ"
)

// Forget keeps the text of the sessions that tombstones concern out of the index
// for good, though their logs remain. Their counts stay.
func Forget(ctx context.Context, env []string, tombstones []notes.Tombstone) error {
	var keys []string
	for _, tombstone := range tombstones {
		keys = append(keys, tombstone.SessionKeys()...)
	}
	dir := folder(env)
	if len(keys) == 0 || dir == "" {
		return nil
	}
	slices.Sort(keys)
	if err := appendForgotten(env, slices.Compact(keys)); err != nil {
		return fmt.Errorf("keeping the session out of the audit index: %w", err)
	}
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	unlock, err := lock(ctx, dir)
	if err != nil {
		return fmt.Errorf("deleting the audit index: %w", err)
	}
	defer unlock()
	return remove(databaseIn(dir))
}

// forgottenFile is not with the index, because a cache may be deleted at any time.
func forgottenFile(env []string) string {
	return filepath.Join(environ.StateDir(env), "ctx", "audit-forgotten")
}

func appendForgotten(env, keys []string) error {
	path := forgottenFile(env)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString("\n" + strings.Join(keys, "\n") + "\n")
	return errors.Join(err, file.Sync(), file.Close())
}

func readForgotten(env []string) ([]string, error) {
	if environ.StateDir(env) == "" {
		return nil, nil
	}
	content, err := os.ReadFile(forgottenFile(env))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("reading the list of forgotten sessions: %w", err)
	}
	return slices.Compact(slices.Sorted(strings.FieldsSeq(string(content)))), nil
}
