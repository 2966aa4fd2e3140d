package readertest

import (
	"os"
	"path/filepath"
)

// samples is found before a test can change the working directory.
var samples = func() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return filepath.Join(dir, "testdata", "agents")
}()

// Path returns the full path of a name in testdata/agents, such as "codex/forks".
func Path(name string) string { return filepath.Join(samples, name) }
