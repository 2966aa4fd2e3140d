// Package state keeps what recording must remember between runs. The [Queue] and
// the [OptOuts] cannot be rebuilt, so each has a place of its own. The [History]
// may be lost at any time. None of it is a session's text. Any number of processes
// may use it at once.
package state

import (
	"encoding/json"
	"os"

	"github.com/git-ctx/ctx/internal/system/disk"
)

// Load reads a file that [Save] wrote, and reports whether it was there and whole.
func Load(path string, value any) bool {
	content, err := os.ReadFile(path)
	return err == nil && json.Unmarshal(content, value) == nil
}

// Save writes a value as JSON, in the way of [disk.Replace].
func Save(path string, value any) error {
	content, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return disk.Replace(path, content, disk.Private)
}

// SaveCache is [Save] in the way of [disk.ReplaceCache].
func SaveCache(path string, value any) error {
	content, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return disk.ReplaceCache(path, content)
}
