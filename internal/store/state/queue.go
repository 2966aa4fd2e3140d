package state

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/system/disk"
)

// A Queue is a folder with one file for each commit that waits, so that writers
// need no lock.
type Queue string

// QueueOf returns a repository's queue.
func QueueOf(repo *git.Repo) Queue { return Queue(repo.StatePath("queue")) }

// RemainderPath returns the file for the lines that were taken out of a work
// tree's commit, and wait for another.
func RemainderPath(repo *git.Repo) string {
	return filepath.Join(string(QueueOf(repo)), remainderPrefix+filepath.Base(repo.GitDir))
}

const remainderPrefix = "remainder-"

// An Entry is a commit that waits, with what only its hook could know.
type Entry struct {
	Commit   string       `json:"-"`
	WorkTree string       `json:"work_tree"`
	Made     time.Time    `json:"made"`
	Hints    []agent.Hint `json:"hints,omitempty"`
	// Heirs are the commits that have replaced it since, and share its note.
	Heirs []string `json:"heirs,omitempty"`
	// Lines is how many its note explained at first. A later look revises the
	// attribution only if it explains more, since a rewrite may have corrected it.
	Lines int `json:"lines,omitempty"`
	// Urgent means that more than the end of a turn may be missing from the note.
	Urgent bool `json:"-"`
	// Stamp identifies the logs as they were at the last attempt that ran to its
	// end. There is no point in another until they change.
	Stamp uint64 `json:"stamp,omitempty"`
}

// The name of an urgent entry's file says so, because every commit looks for those.
const urgentSuffix = ".urgent"

// Put adds an entry, or replaces the commit's.
func (q Queue) Put(entry Entry) error {
	if err := Save(q.path(entry.Commit, entry.Urgent), entry); err != nil {
		return err
	}
	return disk.Remove(q.path(entry.Commit, !entry.Urgent))
}

// Remove takes a commit out, if it is there.
func (q Queue) Remove(commit string) error {
	return errors.Join(disk.Remove(q.path(commit, true)), disk.Remove(q.path(commit, false)))
}

// Has reports whether a commit waits.
func (q Queue) Has(commit string) bool {
	return disk.Exists(q.path(commit, true)) || disk.Exists(q.path(commit, false))
}

// Entries returns all the commits that wait.
func (q Queue) Entries() []Entry { return q.list(false) }

// Urgent returns the urgent ones.
func (q Queue) Urgent() []Entry { return q.list(true) }

func (q Queue) list(onlyUrgent bool) []Entry {
	files, _ := os.ReadDir(string(q)) // nothing was ever queued
	var entries []Entry
	for _, file := range files {
		commit, urgent := strings.CutSuffix(file.Name(), urgentSuffix)
		if !git.IsID(commit) || onlyUrgent && !urgent {
			continue
		}
		var entry Entry
		if !Load(q.path(commit, urgent), &entry) {
			entry = Entry{} // the commit alone is enough to try again
		}
		entry.Commit, entry.Urgent = commit, urgent
		entry.Heirs = slices.DeleteFunc(entry.Heirs, func(heir string) bool { return !git.IsID(heir) })
		entries = append(entries, entry)
	}
	return entries
}

func (q Queue) path(commit string, urgent bool) string {
	if urgent {
		commit += urgentSuffix
	}
	return filepath.Join(string(q), commit)
}
