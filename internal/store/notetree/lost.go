package notetree

import (
	"slices"
	"strings"
)

// maxForeignCommits bounds the search for a known commit in a ref's history.
const maxForeignCommits = 1000

// Lost returns the commits whose note in known, an earlier state of a ref, is
// not in now, less those that a person removed or edited with git notes.
//
// Git's own writes take no care of others: the copy after an amend or a rebase
// erases a note that lands while it runs.
func (r *Reader) Lost(known, now Tip) ([]string, error) {
	lost, err := r.Changed(now, known)
	for tip, steps := now, 0; err == nil && len(lost) > 0 && steps < maxForeignCommits; steps++ {
		if tip.Commit == known.Commit || tip.Parent == "" {
			break
		}
		var parent Tip
		if parent, err = r.Tip(tip.Parent); err != nil {
			break
		}
		var meant []string
		meant, err = r.changedOnPurpose(parent, tip)
		lost = slices.DeleteFunc(lost, func(commit string) bool {
			_, found := slices.BinarySearch(meant, commit)
			return found
		})
		tip = parent
	}
	return lost, err
}

func (r *Reader) changedOnPurpose(parent, tip Tip) ([]string, error) {
	switch {
	case strings.HasPrefix(tip.Message, "Notes removed by "):
		return r.Changed(tip, parent)
	case strings.Contains(tip.Message, "'git notes edit'"), strings.Contains(tip.Message, "'git notes add'"):
		return r.Changed(parent, tip)
	}
	return nil, nil
}
