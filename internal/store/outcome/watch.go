package outcome

import (
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/system/disk"
)

// A Watch says what the history accounts for: since when, how much of each reflog, and
// which sessions' places. Each part is written with its cursor, so if two processes
// write at once, the one whose part is lost only looks again.
type Watch struct {
	Started time.Time `json:"started"`
	// Seen is by git directory. A commit after the mark may have run no hook. A reflog lists
	// only what was done in this clone, so a fetched commit is never taken for the user's own.
	Seen map[string]Mark `json:"seen"`

	Tree   string       `json:"tree"` // where the main work tree was last seen
	Former []FormerPath `json:"former,omitempty"`

	Visitors map[string]time.Time `json:"visitors,omitempty"` // sessions from other projects, and when each was last seen
	Looked   time.Time            `json:"looked,omitzero"`    // for visitors
	Checked  string               `json:"checked,omitempty"`  // the last commit without a session at that time
}

// A FormerPath is where the main work tree was until it moved.
type FormerPath struct {
	Name  string    `json:"name"`
	Until time.Time `json:"until"`
}

// A Mark is an entry of a reflog, in a form that compares equal after a round trip.
type Mark struct {
	Commit string `json:"commit"`
	When   int64  `json:"when"`
	Action string `json:"action"`
}

// MarkOf returns an entry's mark.
func MarkOf(entry git.ReflogEntry) Mark { return Mark{entry.Commit, entry.When.Unix(), entry.Action} }

// Unseen returns those of a work tree's entries that come after the watch.
func (w Watch) Unseen(gitDir string, entries []git.ReflogEntry) []git.ReflogEntry {
	last := w.Seen[gitDir]
	for i, entry := range slices.Backward(entries) {
		if MarkOf(entry) == last {
			return entries[i+1:]
		}
	}
	since := max(last.When, w.Started.Unix())
	return slices.DeleteFunc(entries, func(entry git.ReflogEntry) bool { return entry.When.Unix() < since })
}

func (h History) watchPath() string { return filepath.Join(filepath.Dir(string(h)), "watch") }

// Watched reports whether the history has a watch, whole or not.
func (h History) Watched() bool { return disk.Exists(h.watchPath()) }

// Watch returns the history's watch, and whether it was there and whole.
func (h History) Watch() (w Watch, whole bool) {
	if whole = disk.LoadJSON(h.watchPath(), &w); whole && w.Tree == "" {
		disk.LoadJSON(filepath.Join(filepath.Dir(string(h)), "places"), &w) // where a release kept them
	}
	return w, whole
}

// EditWatch changes it, if there is one.
func (h History) EditWatch(edit func(*Watch)) error {
	w, whole := h.Watch()
	if !whole {
		return nil
	}
	edit(&w)
	return h.SetWatch(w)
}

// SetWatch replaces it.
func (h History) SetWatch(w Watch) error { return disk.SaveJSON(h.watchPath(), w) }

// Unwatch removes it, and the branches.
func (h History) Unwatch() error {
	return errors.Join(disk.Remove(h.watchPath()), disk.Remove(h.branchesPath()))
}

// Branches are the local branches and HEADs whose commits the history accounts for.
type Branches struct {
	Stamp uint64   `json:"stamp"` // see [git.Repo.BranchStamp]
	Tips  []string `json:"tips"`
}

func (h History) branchesPath() string { return h.watchPath() + "-branches" }

// Branches returns none if their file is missing or damaged.
func (h History) Branches() (b Branches) {
	if !disk.LoadJSON(h.branchesPath(), &b) || slices.ContainsFunc(b.Tips, func(tip string) bool { return !git.IsID(tip) }) {
		return Branches{}
	}
	return b
}

// SetBranches replaces them.
func (h History) SetBranches(b Branches) error { return disk.SaveJSON(h.branchesPath(), b) }
