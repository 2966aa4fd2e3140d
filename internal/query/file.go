package query

import (
	"cmp"
	"slices"

	"github.com/git-ctx/ctx/internal/provenance"
)

// A File is what a commit, or a range of commits, does to one file.
type File struct {
	Path    string // the new path, or the old one of a deleted file
	OldPath string // empty for a new file
	Blob    string // empty for a deleted file
	OldBlob string
	Skipped string // why there are no lines: a binary or very large file, a submodule
	Ignored bool   // out of shares: a lock file, a generated one, or one in ctx.ignore
	Pointer bool   // ignored too: its lines only say where Git LFS keeps it
	Added   []Line // in line order
	Removed int
	Deleted []provenance.Deletion // the removed lines that agents account for

	length  int   // of the new version, in lines
	removed []int // indexes into the old version
}

// A Line is an added line, and what produced it.
type Line struct {
	Number int // from 1
	Text   string
	Commit string // that wrote it; in a [Range], empty if no commit of the range did
	provenance.Source
	// Respaced marks a line of which only the white space is new. It is never
	// credited: whoever wrote the older line is still its author.
	Respaced bool

	oldIndex int // of that older line
}

// Tally counts the file's added lines, less those that were only indented.
func (f File) Tally() Tally {
	var tally Tally
	for _, line := range f.Added {
		if !line.Respaced {
			tally.Count(line.Origin)
		}
	}
	return tally
}

// line returns the added line of that number.
func (f File) line(number int) (Line, bool) {
	i, found := slices.BinarySearchFunc(f.Added, number, func(l Line, n int) int { return cmp.Compare(l.Number, n) })
	if !found {
		return Line{}, false
	}
	return f.Added[i], true
}

// resolve reads claims against one of a commit's changes.
func (q *Query) resolve(commit *Commit, change provenance.Change, claims []provenance.Claim) File {
	file := q.newFile(change)
	var sources []provenance.Source
	if len(claims) > 0 {
		sources = provenance.Resolve(change, claims)
	}
	if slices.ContainsFunc(claims, func(claim provenance.Claim) bool { return len(claim.Deleted) > 0 }) {
		file.Deleted = provenance.Reclaim(change, claims).Deleted
	}
	for i := range file.Added {
		line := &file.Added[i]
		line.Commit, line.Source = commit.ID, commit.unexplained()
		if sources != nil && sources[line.Number-1].Origin.Credited() {
			line.Source, line.Respaced = sources[line.Number-1], false
		}
	}
	return file
}

// newFile keeps of a change's text only the added lines, which have no source yet.
func (q *Query) newFile(change provenance.Change) File {
	file := File{
		Path: change.Path, OldPath: change.OldPath, Blob: change.Blob, OldBlob: change.OldBlob, Skipped: change.Skipped,
		Ignored: q.cfg.Ignore.Match(change.Path) || isLockFile(change.Path),
		Added:   make([]Line, len(change.Added)), Removed: len(change.Removed),
		length: len(change.New), removed: change.Removed,
	}
	file.Pointer = isLFSPointer(change.New)
	file.Ignored = file.Ignored || file.Pointer
	respaced := provenance.Respaced(change)
	for i, at := range change.Added {
		line := Line{Number: at + 1, Text: change.New[at]}
		line.oldIndex, line.Respaced = respaced[at]
		file.Added[i] = line
	}
	return file
}

// unexplained is the source of the commit's lines that no claim covers.
func (c *Commit) unexplained() provenance.Source {
	if c.Note == nil || c.Link.IsTranscript() || c.shallow {
		return provenance.Source{Origin: provenance.Unrecorded}
	}
	return provenance.Source{Origin: provenance.Other}
}
