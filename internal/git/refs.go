package git

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// MayHaveRefs reports, without a process, whether there may be a ref of a name, or in
// a folder such as "refs/notes/".
func (r *Repo) MayHaveRefs(path string) bool {
	const maxSearched = 256 << 10 // beyond it, git is quicker
	for _, name := range []string{"reftable", filepath.FromSlash(path)} {
		if _, err := os.Lstat(filepath.Join(r.CommonDir, name)); r.CommonDir == "" || !errors.Is(err, fs.ErrNotExist) {
			return true
		}
	}
	packed := filepath.Join(r.CommonDir, "packed-refs")
	if info, err := os.Stat(packed); err != nil || info.Size() > maxSearched {
		return !errors.Is(err, fs.ErrNotExist)
	}
	content, err := os.ReadFile(packed)
	return err != nil || bytes.Contains(content, []byte(path))
}
