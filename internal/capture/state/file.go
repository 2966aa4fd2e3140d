// Package state keeps what recording must remember between runs: the queue of
// commits to look at again, and the history of what became of each commit. None
// of it is a session's text. Any number of processes may use it at once.
package state

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Load reads a file that [Save] wrote, and reports whether it was there and whole.
func Load(path string, value any) bool {
	content, err := os.ReadFile(path)
	return err == nil && json.Unmarshal(content, value) == nil
}

// Save writes a value as JSON, in the way of [Replace].
func Save(path string, value any) error {
	content, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return Replace(path, content)
}

// Replace writes a file so that a reader sees either all of it or the old one.
func Replace(path string, content []byte) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	file, err := os.CreateTemp(dir, ".new-")
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name()) // the first error is the one to report
	}
	return err
}

// Exists reports whether a file is there.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Remove deletes a file, if it is there.
func Remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
