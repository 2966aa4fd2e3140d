// Package state is what recording must remember between runs, beside the history of
// outcomes. The [Queue] and the [OptOuts] cannot be rebuilt, so each has a place of its
// own. A [Draft] lasts for one commit. Any number of processes may use them at once.
package state

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/outcome"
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

// The name of an urgent entry's file says so, because every commit looks for those.
const urgentSuffix = ".urgent"

// Put adds an entry, or replaces the commit's.
func (q Queue) Put(entry outcome.Outcome) error {
	if err := disk.SaveJSON(q.path(entry.Commit, entry.Urgent), entry); err != nil {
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
func (q Queue) Entries() []outcome.Outcome { return q.list(false) }

// Urgent returns the urgent ones.
func (q Queue) Urgent() []outcome.Outcome { return q.list(true) }

func (q Queue) list(onlyUrgent bool) []outcome.Outcome {
	files, _ := os.ReadDir(string(q)) // nothing was ever queued
	var entries []outcome.Outcome
	for _, file := range files {
		commit, urgent := strings.CutSuffix(file.Name(), urgentSuffix)
		if !git.IsID(commit) || onlyUrgent && !urgent {
			continue
		}
		var entry outcome.Outcome
		if !disk.LoadJSON(q.path(commit, urgent), &entry) {
			entry = outcome.Outcome{} // the commit alone is enough to try again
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
