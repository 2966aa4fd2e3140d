package query

import (
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
)

// BlameOptions says what to blame, and how.
type BlameOptions = git.BlameOptions

// A Blame is a file's lines, each with what produced it.
type Blame struct {
	Path  string
	Lines []BlameLine
}

// A Place is where a commit has a line.
type Place struct {
	Commit *Commit // in a [Blame], without its parents and the body of its message
	Path   string
	Number int

	oldPath string // before the commit; empty for a new file
}

// A BlameLine is one line of a [Blame].
type BlameLine struct {
	Number int
	Text   string
	provenance.Source
	// Last is git blame's answer. Written is the same, unless that commit changed
	// only the line's white space: it is where Source comes from.
	Last, Written Place
	Boundary      bool // history ends at Last: a root, or the edge of a range or a shallow clone
	Older         bool // the line may be from before such an edge, so its origin is not known
}

// Task says what was asked in the request that wrote the line. For a transcript
// that claims no lines, it is the commit's task.
func (l BlameLine) Task() string {
	commit := l.Written.Commit
	if !commit.ClaimsLines() {
		return commit.Task()
	}
	return commit.taskBehind(l.Source)
}

// Tally counts the lines.
func (b *Blame) Tally() Tally {
	var tally Tally
	for _, line := range b.Lines {
		tally.Count(line.Origin)
	}
	return tally
}

// Commits returns the commits that wrote the lines, each once, in the file's order.
func (b *Blame) Commits() []*Commit {
	var commits []*Commit
	seen := map[*Commit]bool{}
	for _, line := range b.Lines {
		if commit := line.Written.Commit; !seen[commit] && !commit.IsWorkTree() {
			commits, seen[commit] = append(commits, commit), true
		}
	}
	return commits
}

// Filter keeps the lines whose origin, agent, model, session, title, task or
// commit subject contains text, whatever its case.
func (b *Blame) Filter(text string) {
	type group struct {
		commit *Commit
		source provenance.Source
	}
	text = strings.ToLower(text)
	matches := map[group]bool{}
	b.Lines = slices.DeleteFunc(b.Lines, func(line BlameLine) bool {
		key := group{line.Written.Commit, line.Source}
		if _, known := matches[key]; !known {
			matches[key] = strings.Contains(strings.ToLower(line.searchable()), text)
		}
		return !matches[key]
	})
}

func (l BlameLine) searchable() string {
	session, _ := l.Written.Commit.Session(l.Source)
	fields := []string{string(l.Origin), l.Agent, l.Model, l.Session, session.Title, l.Task(), l.Written.Commit.Subject()}
	return strings.Join(fields, "\n")
}
