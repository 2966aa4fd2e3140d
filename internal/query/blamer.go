package query

import (
	"context"
	"maps"
	"slices"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
)

// Blame runs git blame, and reads each line's commit against its note.
func (q *Query) Blame(ctx context.Context, opts BlameOptions) (*Blame, error) {
	blamed, err := q.repo.Blame(ctx, opts)
	if err != nil {
		return nil, q.explainBlameError(ctx, opts, err)
	}
	return q.Credit(ctx, opts, blamed)
}

// Credit is [Query.Blame] for a caller that has run git blame with these options.
func (q *Query) Credit(ctx context.Context, opts BlameOptions, blamed []git.BlamedLine) (*Blame, error) {
	b := blamer{Query: q, files: map[commitFile]File{}, commits: map[string]*Commit{}, paths: map[string]bool{}}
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
	if len(respaced) > 0 && !opts.IgnoreSpace {
		if err := b.passRespacing(ctx, opts, respaced); err != nil {
			return nil, err
		}
	}
	return result, b.passRewrapping(ctx, respaced)
}

type commitFile struct{ commit, path string }

// A blamer holds what one blame has read.
type blamer struct {
	*Query
	commits map[string]*Commit
	files   map[commitFile]File
	paths   map[string]bool // every name that the lines have had
}

// passRespacing finds who wrote the lines of which only white space changed, and
// takes them out of respaced. One more blame does it for all of them.
func (b blamer) passRespacing(ctx context.Context, opts BlameOptions, respaced map[int]*BlameLine) error {
	opts.IgnoreSpace = true
	blamed, err := b.repo.Blame(ctx, opts)
	if err != nil {
		return err
	}
	blamed = slices.DeleteFunc(blamed, func(from git.BlamedLine) bool { return respaced[from.Number] == nil })
	if err := b.loadCommits(ctx, blamed); err != nil {
		return err
	}
	for _, from := range blamed {
		if !b.credit(respaced[from.Number], from) {
			delete(respaced, from.Number)
		}
	}
	return nil
}

// passRewrapping does the same for lines that were split or joined, which git
// cannot see past. It traces the file's history itself.
func (b blamer) passRewrapping(ctx context.Context, respaced map[int]*BlameLine) error {
	const lookBack = "--max-count=500"
	maps.DeleteFunc(respaced, func(_ int, line *BlameLine) bool { return line.Written.Commit.IsWorkTree() })
	if len(respaced) == 0 {
		return nil
	}
	tips := map[string]bool{}
	for _, line := range respaced {
		tips[line.Written.Commit.ID] = true
	}
	paths := slices.Sorted(maps.Keys(b.paths))
	headers, err := b.repo.Commits(ctx, slices.Concat(
		[]string{"--topo-order", "--reverse", lookBack}, slices.Sorted(maps.Keys(tips)), []string{"--"}, literally(paths))...)
	if err != nil {
		return err
	}
	commits, err := b.load(ctx, headers, paths)
	if err != nil {
		return err
	}
	history, err := b.trace(ctx, commits)
	places := b.placesOf(commits)
	for _, line := range respaced {
		file := b.files[commitFile{line.Written.Commit.ID, line.Written.Path}]
		if author := history.author(file, line.Written.Number); author != nil {
			line.Written, line.Source = places[author], author.Source
			line.Older = line.Written.Commit.shallow && !line.Origin.Credited()
		}
	}
	return err
}

// placesOf maps the commits' added lines to their places.
func (b blamer) placesOf(commits []*Commit) map[*Line]Place {
	places := map[*Line]Place{}
	for _, commit := range commits {
		known := b.keep(commit)
		for _, file := range commit.Files {
			for i, line := range file.Added {
				places[&file.Added[i]] = Place{known, file.Path, line.Number, file.OldPath}
			}
		}
	}
	return places
}

// keep remembers a commit's files, and returns the first copy that was read of it.
func (b blamer) keep(commit *Commit) *Commit {
	for _, file := range commit.Files {
		b.files[commitFile{commit.ID, file.Path}] = file
	}
	if b.commits[commit.ID] == nil {
		b.commits[commit.ID] = commit
	}
	return b.commits[commit.ID]
}

func (b blamer) place(from git.BlamedLine) Place {
	return Place{b.commits[from.Commit.ID], from.OrigPath, from.OrigNumber, from.OldPath}
}

// credit gives a line the source that its commit has for it, and reports whether
// that commit changed only its white space.
func (b blamer) credit(line *BlameLine, from git.BlamedLine) (respaced bool) {
	line.Written = b.place(from)
	file := b.files[commitFile{from.Commit.ID, from.OrigPath}]
	added, found := file.line(from.OrigNumber)
	line.Older = from.Boundary && !found && file.Skipped == "" || line.Written.Commit.shallow && !added.Origin.Credited()
	switch {
	case line.Older:
		line.Source = provenance.Source{Origin: provenance.Unrecorded}
		return false
	case !found:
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
