// Package departure tells whether a reset or a checkout threw away the work in a file.
//
// The reflog is the same for a hard reset as for a soft one. But git replaces a
// file with a new one and never writes into it, so a file that is older than the
// reset has lived through it.
package departure

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/capture/state"
	"github.com/git-ctx/ctx/internal/disk"
	"github.com/git-ctx/ctx/internal/git"
)

// writingTime is how long before it moves HEAD git is taken to have written the files.
const writingTime = time.Second

// A Fate is what a departure did to a file.
type Fate uint8

// The fates. One file that was kept or replaced outweighs any that were remade.
const (
	Unknown  Fate = iota // there is no file, or the file system does not say
	Remade               // it is newer: typed again, restored, or saved by an editor that renames
	Replaced             // git made it then, and someone has written into it since
	Kept                 // it is older
)

// A Departure is a moment after which git may have thrown work away.
type Departure struct {
	repo    *git.Repo
	arrival git.ReflogEntry // at the commit that was left
	at      time.Time
	exact   bool // otherwise at is only the start of the second
}

// At returns the departure that is the move with an index, which is not the first.
func At(repo *git.Repo, moves []git.ReflogEntry, i int) Departure {
	d := Departure{repo: repo, arrival: moves[i-1], at: moves[i].When}
	stamp := "ORIG_HEAD"
	if i == len(moves)-1 {
		stamp = "logs/HEAD"
	} else if moves[i].Action == "checkout" {
		stamp = "HEAD"
	}
	if _, written := disk.Times(filepath.Join(repo.GitDir, stamp)); written.Sub(d.at).Abs() < time.Second {
		d.at, d.exact = written, true
	}
	return d
}

// After returns the departure that may have followed a time at which git had
// finished putting work in the work tree.
func After(repo *git.Repo, t time.Time) Departure {
	return Departure{repo: repo, arrival: git.ReflogEntry{When: t}, at: t}
}

// Fate returns the fate of a path, and when its file was made.
func (d Departure) Fate(path string) (Fate, time.Time) {
	if !filepath.IsLocal(path) {
		return Unknown, time.Time{}
	}
	born, modified := disk.Times(filepath.Join(d.repo.WorkTree, filepath.FromSlash(path)))
	switch {
	case born.IsZero():
		return Unknown, born
	case born.After(d.at):
		return Remade, born
	case d.at.Sub(born) > writingTime || !born.After(d.arrived()):
		return Kept, born
	case d.exact && modified.After(d.at):
		return Replaced, born
	}
	return Remade, born
}

// FateOfAll returns the weightiest fate among some paths.
func (d Departure) FateOfAll(paths []string) (weightiest Fate) {
	for _, path := range paths {
		fate, _ := d.Fate(path)
		weightiest = max(weightiest, fate)
	}
	return weightiest
}

// arrived returns a time by which HEAD was at the commit that it left.
func (d Departure) arrived() time.Time {
	if isCommit(d.arrival) {
		event, _ := state.HistoryOf(d.repo).Last(func(e state.Event) bool { return e.Commit == d.arrival.Commit }, d.arrival.Commit)
		if event.Made.After(d.arrival.When) {
			return event.Made
		}
	}
	return d.arrival.When.Add(time.Second)
}

func isCommit(move git.ReflogEntry) bool { return strings.HasPrefix(move.Action, "commit") }
