package redact

import (
	"os"
	"path/filepath"
)

// maxEnvFile is the size of the largest secret file that is read.
const maxEnvFile = 256 << 10

// LearnFolder remembers the values of the secret files that are directly in dir.
func (r *Redactor) LearnFolder(dir string) {
	entries, _ := os.ReadDir(dir) // a bare repository has none
	for _, entry := range entries {
		if !IsSecretFile(entry.Name()) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() <= maxEnvFile {
			content, _ := os.ReadFile(path) // what cannot be read could not be printed either
			r.learnEnvFile(content)
		}
	}
}
