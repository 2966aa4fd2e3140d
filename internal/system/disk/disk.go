// Package disk holds the operations on files that package os lacks.
package disk

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Private is the mode of a file that only its owner may read.
const Private fs.FileMode = 0o600

// Replace writes a file so that a reader sees either all of it or the old one.
// It makes the file's folder if there is none.
func Replace(path string, content []byte, mode fs.FileMode) error {
	return write(path, content, mode, Rename)
}

// ReplaceCache is [Replace] for a private file that can be made again. A reader
// may find none for a moment, and an empty one after a power cut. That spares the
// write to disk which some file systems start when a rename replaces a file.
func ReplaceCache(path string, content []byte) error {
	return write(path, content, Private, func(draft, path string) error {
		_ = os.Remove(path) // the rename replaces one that stays
		return Rename(draft, path)
	})
}

// Amend is [Replace] for a file that nobody is reading, and that holds old. If the new
// content only adds to that, it is appended, which costs much less than a new file.
// A failure leaves the old content.
func Amend(path string, old, content []byte, mode fs.FileMode) error {
	added, grows := bytes.CutPrefix(content, old)
	if !grows {
		return Replace(path, content, mode)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(added)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Truncate(path, int64(len(old))))
	}
	return nil
}

func write(path string, content []byte, mode fs.FileMode, rename func(draft, path string) error) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	file, err := os.CreateTemp(dir, ".new-")
	if err != nil {
		return err
	}
	if _, err = file.Write(content); err == nil && mode != Private {
		err = file.Chmod(mode)
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name()) // the first error is the one to report
	}
	return err
}

// ModeOr returns a file's permissions, or fallback if there is no such file.
func ModeOr(path string, fallback fs.FileMode) fs.FileMode {
	if info, err := os.Stat(path); err == nil {
		return info.Mode().Perm()
	}
	return fallback
}

// Exists reports whether anything has that name, even a link that leads nowhere.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Remove deletes a file, if it is there.
func Remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Below returns the way from dir to path, and whether path is dir or lies in it.
// It follows no links.
func Below(dir, path string) (relative string, inside bool) {
	relative, err := filepath.Rel(dir, path)
	return relative, err == nil && filepath.IsLocal(relative)
}

// Modified returns when a file was last written, or zero if that is unknown.
func Modified(path string) time.Time {
	info, err := os.Lstat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
