package web

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/query"
)

const (
	// RecentCommits is how many commits the history shows when no range is given.
	RecentCommits = 100
	maxFiles      = 2000 // on the list; the filter finds the rest
)

type historyView struct {
	*query.Log
	Scope string // the range or path, in the user's words
	Older string // the address of a longer history
}

func historyPage(log *query.Log, scope, older string) page {
	view := historyView{log, scope, when(log.More, older)}
	return page{template: "history", Title: "History", Section: "history", Caveats: log.Caveats, View: view}
}

type filesView struct {
	Files   []fileRow
	Commits int // over which lines are counted
	Filter  string
	More    int
}

type fileRow struct {
	Path   string
	Tally  query.Tally
	Hidden bool // by the filter, until that changes
}

// rank puts hidden files last, so that a limit cuts them first.
func (f fileRow) rank() int {
	if f.Hidden {
		return -1
	}
	return f.Tally.Agent
}

// filesPage lists first the files to which agents added most in the commits.
func filesPage(paths []string, commits []*query.Commit, filter string, limit int) page {
	tallies := map[string]query.Tally{}
	for _, commit := range commits {
		for _, file := range commit.Files {
			tallies[file.Path] = tallies[file.Path].Add(file.Tally())
		}
	}
	view := filesView{Commits: len(commits), Filter: filter}
	for _, path := range paths {
		view.Files = append(view.Files, fileRow{path, tallies[path], !strings.Contains(strings.ToLower(path), strings.ToLower(filter))})
	}
	slices.SortStableFunc(view.Files, func(a, b fileRow) int { return cmp.Compare(b.rank(), a.rank()) })
	view.More = max(len(view.Files)-limit, 0)
	view.Files = view.Files[:len(view.Files)-view.More]
	return page{template: "files", Title: "Files", Section: "files", View: view}
}
