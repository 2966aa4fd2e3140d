package query

import (
	"context"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/provenance"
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
}

// Task says what the session that wrote the line was asked. For a transcript
// that claims no lines, it is the commit's task.
func (l BlameLine) Task() string {
	commit := l.Written.Commit
	if !commit.ClaimsLines() {
		return commit.Task()
	}
	session, _ := commit.Session(l.Source)
	return Task(session)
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

// Filter keeps the lines whose origin, agent, model, session, task, prompt or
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
	fields := []string{string(l.Origin), l.Agent, l.Model, l.Session, l.Task(), l.Written.Commit.Subject()}
	if session, found := l.Written.Commit.Session(l.Source); found {
		call := slices.IndexFunc(session.Steps, func(step provenance.Step) bool { return step.ID == l.Call })
		if prompt := promptBefore(session.Steps, call); prompt >= 0 {
			fields = append(fields, session.Steps[prompt].Text)
		}
	}
	return strings.Join(fields, "\n")
}

// Blame runs git blame, and reads each line's commit against its note.
func (q *Query) Blame(ctx context.Context, opts BlameOptions) (*Blame, error) {
	b := blamer{Query: q, files: map[commitFile]File{}, commits: map[string]*Commit{}}
	blamed, err := b.run(ctx, opts)
	if err != nil {
		return nil, err
	}
	if err := b.loadCommits(ctx, blamed); err != nil {
		return nil, err
	}
	result := &Blame{Path: opts.Path, Lines: make([]BlameLine, len(blamed))}
	respaced := map[int]*BlameLine{} // by number
	for i, from := range blamed {
		line := &result.Lines[i]
		*line = BlameLine{Number: from.Number, Text: from.Text, Last: b.place(from), Boundary: from.Boundary}
		if b.credit(line, from) || from.Uncommitted() {
			respaced[line.Number] = line
		}
	}
	if len(respaced) == 0 || opts.IgnoreSpace {
		return result, nil
	}
	return result, b.walkBack(ctx, opts, respaced)
}

type commitFile struct{ commit, path string }

// A blamer holds what one blame has read.
type blamer struct {
	*Query
	commits map[string]*Commit
	files   map[commitFile]File
}

func (b blamer) run(ctx context.Context, opts BlameOptions) ([]git.BlamedLine, error) {
	blamed, err := b.repo.Blame(ctx, opts)
	if err != nil {
		return nil, b.explainBlameError(ctx, opts, err)
	}
	return blamed, nil
}

// walkBack finds who wrote the lines of which only white space changed. One
// more blame does it for all of them, however often they were respaced.
func (b blamer) walkBack(ctx context.Context, opts BlameOptions, respaced map[int]*BlameLine) error {
	opts.IgnoreSpace = true
	blamed, err := b.run(ctx, opts)
	if err != nil {
		return err
	}
	blamed = slices.DeleteFunc(blamed, func(from git.BlamedLine) bool { return respaced[from.Number] == nil })
	if err := b.loadCommits(ctx, blamed); err != nil {
		return err
	}
	for _, from := range blamed {
		b.credit(respaced[from.Number], from)
	}
	return nil
}

// loadCommits reads the commits of the lines whose files have not been read yet.
func (b blamer) loadCommits(ctx context.Context, blamed []git.BlamedLine) error {
	var headers []git.Commit
	var paths []string
	wanted := map[string]bool{}
	for _, from := range blamed {
		id := from.Commit.ID
		if from.Uncommitted() && b.commits[id] == nil {
			b.commits[id] = &Commit{Commit: git.Commit{ID: id}}
		}
		if _, read := b.files[commitFile{id, from.OrigPath}]; read || from.Uncommitted() {
			continue
		}
		b.files[commitFile{id, from.OrigPath}] = File{}
		if paths = append(paths, from.OrigPath); from.OldPath != "" {
			paths = append(paths, from.OldPath)
		}
		if !wanted[id] {
			headers, wanted[id] = append(headers, *from.Commit), true
		}
	}
	commits, err := b.load(ctx, headers, pathspec(paths))
	for _, commit := range commits {
		if b.commits[commit.ID] == nil {
			b.commits[commit.ID] = commit
		}
		for _, file := range commit.Files {
			b.files[commitFile{commit.ID, file.Path}] = file
		}
	}
	return err
}

func (b blamer) place(from git.BlamedLine) Place {
	return Place{b.commits[from.Commit.ID], from.OrigPath, from.OrigNumber, from.OldPath}
}

// credit gives a line the source that its commit has for it, and reports whether
// that commit changed only its white space.
func (b blamer) credit(line *BlameLine, from git.BlamedLine) (respaced bool) {
	line.Written = b.place(from)
	added, found := b.files[commitFile{from.Commit.ID, from.OrigPath}].line(from.OrigNumber)
	if !found {
		line.Source = line.Written.Commit.unexplained()
		return false
	}
	line.Source = added.Source
	// Only an ignored revision, which the user vouches is formatting, can have changed the text.
	if line.Origin == provenance.Agent && provenance.FingerprintOf(added.Text) != provenance.FingerprintOf(line.Text) {
		line.Evidence = provenance.EvidenceFormatted
	}
	return added.Respaced
}
