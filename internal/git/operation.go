package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// ReadFile returns a file of the work tree's git directory, such as MERGE_MSG or
// rebase-merge/onto, without its final newline. It is "" if there is none.
func (r *Repo) ReadFile(name string) string {
	return readLine(filepath.Join(r.GitDir, filepath.FromSlash(name)))
}

// PseudoRef returns the commit of a ref such as CHERRY_PICK_HEAD, or "". It
// starts git only in a reftable repository, where those are not files.
func (r *Repo) PseudoRef(ctx context.Context, name string) string {
	id := r.ReadFile(name)
	if _, err := os.Stat(filepath.Join(r.CommonDir, "reftable")); err == nil && id == "" {
		id, _ = r.Line(ctx, "rev-parse", "--quiet", "--verify", name) // it fails if there is none
	}
	if !IsID(id) {
		return ""
	}
	return id
}

// IsRevert reports whether the commit's message is that of git revert.
func (c Commit) IsRevert() bool {
	return strings.Contains(c.Message, "\nThis reverts commit ") ||
		strings.HasPrefix(c.Message, `Revert "`) || strings.HasPrefix(c.Message, `Reapply "`)
}
