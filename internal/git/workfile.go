package git

import (
	"os"
	"path/filepath"
	"strings"
)

// ReadWorkTree returns the lines of a file in a work tree, or nil if it is not
// there or not plain text.
func ReadWorkTree(workTree, path string) []string {
	if !filepath.IsLocal(path) { // it may come from someone else's note
		return nil
	}
	path = filepath.Join(workTree, filepath.FromSlash(path))
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > MaxTextSize {
		return nil
	}
	content, _ := os.ReadFile(path) // what cannot be read holds no lines
	return strings.Split(strings.TrimSuffix(string(content), "\n"), "\n")
}
