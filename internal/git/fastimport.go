package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// FastImport runs a stream through git fast-import, and returns what it prints.
// A ref moves only if its new commit descends from its present one.
//
// The stream is a file, so git sees all of it even if this process is killed.
// Cancelling ctx does not stop git, which could leave a ref locked.
func (r *Repo) FastImport(ctx context.Context, stream *os.File) (string, error) {
	command := r.Command(context.WithoutCancel(ctx), "fast-import", "--quiet", "--done")
	out, err := command.Input(stream).Output()
	if failure, failed := errors.AsType[*Error](err); failed && command.cmd.Process != nil {
		failure.Stderr, _, _ = strings.Cut(failure.Stderr, "\nfast-import: dumping crash report")
		_ = os.Remove(filepath.Join(r.GitDir, "fast_import_crash_"+strconv.Itoa(command.cmd.Process.Pid))) // not every failure leaves one
	}
	return strings.TrimSpace(string(out)), err
}
