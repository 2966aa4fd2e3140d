package jsondoc

import (
	"github.com/git-ctx/ctx/internal/query"
)

// Blame is the document of ctx blame.
type Blame struct {
	Version int      `json:"version"`
	Path    string   `json:"path"`
	Lines   []Line   `json:"lines"`
	Commits []Commit `json:"commits"`
	Totals  Tally    `json:"totals"`
}

// A Line is a line of a file, and what produced it.
type Line struct {
	Line   int    `json:"line"`
	Text   string `json:"text"`
	Commit string `json:"commit"` // git blame's; zeros if the line is not committed
	Source
	Written Place `json:"written"` // differs from Commit if that changed only white space
}

// A Place is where a commit has a line.
type Place struct {
	Commit string `json:"commit"`
	Path   string `json:"path"`
	Line   int    `json:"line"`
}

// NewBlame converts a blame.
func NewBlame(blame *query.Blame) Blame {
	return Blame{Version, blame.Path, each(blame.Lines, newLine), each(blame.Commits(), newCommit), newTally(blame.Tally())}
}

func newLine(line query.BlameLine) Line {
	written := Place{line.Written.Commit.ID, line.Written.Path, line.Written.Number}
	return Line{line.Number, line.Text, line.Last.Commit.ID, Source(line.Source), written}
}
