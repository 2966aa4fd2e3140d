package state

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/git"
)

// A Queue is a folder with one file for each commit that waits, so that writers
// need no lock.
type Queue string

// An Entry is a commit that waits, with what only its hook could know.
type Entry struct {
	Commit   string       `json:"commit"`
	WorkTree string       `json:"work_tree"`
	Made     time.Time    `json:"made"`
	Hints    []agent.Hint `json:"hints,omitempty"`
	// Heirs are the commits that have replaced it since, and share its note.
	Heirs []string `json:"heirs,omitempty"`
	// Urgent means that more than the end of a turn may be missing from the note.
	Urgent bool `json:"urgent,omitempty"`
	// Stamp identifies the logs as they were at the last attempt that ran to its
	// end. There is no point in another until they change.
	Stamp uint64    `json:"stamp,omitempty"`
	Tried time.Time `json:"tried"`
}

// Put adds an entry, or replaces the commit's.
func (q Queue) Put(entry Entry) error { return Save(filepath.Join(string(q), entry.Commit), entry) }

// Remove takes a commit out, if it is there.
func (q Queue) Remove(commit string) error {
	if err := os.Remove(filepath.Join(string(q), commit)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Entries returns the commits that wait, oldest first. Of a damaged entry only
// the commit is known, which is enough to try again.
func (q Queue) Entries() []Entry {
	files, _ := os.ReadDir(string(q)) // nothing was ever queued
	var entries []Entry
	for _, file := range files {
		var entry Entry
		if !git.IsID(file.Name()) {
			continue
		}
		if !Load(filepath.Join(string(q), file.Name()), &entry) || entry.Commit != file.Name() {
			entry = Entry{Commit: file.Name(), Urgent: true}
		}
		entries = append(entries, entry)
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return a.Made.Compare(b.Made) })
	return entries
}
