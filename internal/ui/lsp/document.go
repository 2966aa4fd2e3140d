package lsp

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/capture"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/query"
)

// explain looks up a line in the repository that holds the document. A nil
// buffer stands for the saved file.
func explain(ctx context.Context, env []string, uri string, line int, buffer []byte) (*query.Why, error) {
	file, err := pathOf(uri, runtime.GOOS == "windows")
	if err != nil {
		return nil, err
	}
	// The buffer of a link has its target's text.
	if target, err := filepath.EvalSymlinks(file); err == nil {
		file = target
	}
	// An editor that git started has the variables of that one repository.
	q, err := query.Open(ctx, filepath.Dir(file), git.WithoutRepository(env))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	// As in any look-up, what stays queued is for ctx status to report.
	_ = capture.New(q.Repo()).Settle(ctx)
	at := query.Position{Path: q.Repo().Prefix + filepath.Base(file), Line: line, Contents: restoreMark(file, buffer)}
	return q.Why(ctx, at)
}

func pathOf(uri string, windows bool) (string, error) {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" || !strings.HasPrefix(parsed.Path, "/") {
		return "", fmt.Errorf("%s is not a file", uri)
	}
	switch local := parsed.Host == "" || parsed.Host == "localhost"; {
	case windows && local:
		return strings.ReplaceAll(parsed.Path[1:], "/", `\`), nil
	case windows:
		return strings.ReplaceAll("//"+parsed.Host+parsed.Path, "/", `\`), nil
	case local:
		return parsed.Path, nil
	}
	return "", fmt.Errorf("%s is on another machine", uri)
}

// restoreMark puts back the byte order mark that editors keep out of a buffer.
// Without it, the first line would count as changed.
func restoreMark(file string, buffer []byte) []byte {
	mark := []byte("\ufeff")
	if buffer == nil || bytes.HasPrefix(buffer, mark) {
		return buffer
	}
	saved, err := os.Open(file)
	if err != nil {
		return buffer
	}
	defer saved.Close()
	if start, _ := io.ReadAll(io.LimitReader(saved, int64(len(mark)))); bytes.Equal(start, mark) {
		return slices.Concat(mark, buffer)
	}
	return buffer
}
