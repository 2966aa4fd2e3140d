package query

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
)

// loadCommits reads what is needed to credit the lines. Diffs are the costly
// part, so it takes only those of commits whose notes leave a line open.
func (b blamer) loadCommits(ctx context.Context, blamed []git.BlamedLine) error {
	byFile, fresh := b.sortLines(blamed)
	files := slices.Collect(maps.Keys(byFile))
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = file.commit + ":" + file.path
	}
	var blobs []string
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() error { return b.findNotes(groupCtx, fresh) })
	group.Go(func() (err error) {
		blobs, err = b.repo.ObjectIDs(groupCtx, names)
		return err
	})
	if err := group.Wait(); err != nil {
		return err
	}
	open := map[*Commit]bool{}
	for i, name := range files {
		commit := b.commits[name.commit]
		if file, settled := commit.claimedAsIs(name.path, blobs[i], byFile[name]); settled && b.files[name].Added == nil {
			commit.Files, b.files[name] = append(commit.Files, file), file
		} else {
			open[commit] = true
		}
	}
	commits := slices.Collect(maps.Keys(open))
	paths := pathspec(slices.Collect(maps.Keys(b.paths)))
	err := b.readFiles(ctx, commits, paths, notesRead)
	if err == nil {
		err = b.recoverNotes(ctx, commits, paths)
	}
	for _, commit := range commits {
		b.keep(commit)
	}
	return err
}

// sortLines groups the committed lines that have not been read yet, and returns
// the commits that it has not seen before.
func (b blamer) sortLines(blamed []git.BlamedLine) (byFile map[commitFile][]git.BlamedLine, fresh []*Commit) {
	byFile = map[commitFile][]git.BlamedLine{}
	for _, from := range blamed {
		name := commitFile{from.Commit.ID, from.OrigPath}
		switch {
		case b.commits[name.commit] != nil:
		case from.Uncommitted():
			b.commits[name.commit] = &Commit{Commit: git.Commit{ID: name.commit}}
		default:
			b.commits[name.commit] = &Commit{Commit: *from.Commit}
			fresh = append(fresh, b.commits[name.commit])
		}
		if _, read := b.files[name].line(from.OrigNumber); !read && !from.Uncommitted() {
			byFile[name] = append(byFile[name], from)
			b.paths[from.OrigPath], b.paths[cmp.Or(from.OldPath, from.OrigPath)] = true, true
		}
	}
	return byFile, fresh
}

// claimedAsIs returns a file of just these lines, if the note credits them all in
// its one claim on this very version. Blame has shown that the commit added them.
func (c *Commit) claimedAsIs(path, blob string, lines []git.BlamedLine) (File, bool) {
	var runs []provenance.Run
	for _, claim := range c.claims {
		if claim.Path == path && claim.Blob == blob {
			if runs != nil {
				return File{}, false
			}
			runs = claim.Runs
		}
	}
	file := File{Path: path, Blob: blob, Added: make([]Line, len(lines))}
	for i, line := range lines {
		after, _ := slices.BinarySearchFunc(runs, line.OrigNumber+1, func(run provenance.Run, n int) int { return cmp.Compare(run.Line, n) })
		if after == 0 {
			return File{}, false
		}
		run := runs[after-1]
		if at := line.OrigNumber - run.Line; !run.Origin.Credited() || at >= len(run.Prints) || run.Prints[at] != provenance.FingerprintOf(line.Text) {
			return File{}, false
		}
		file.Added[i] = Line{Number: line.OrigNumber, Text: line.Text, Commit: c.ID, Source: run.Source}
	}
	slices.SortFunc(file.Added, func(a, b Line) int { return cmp.Compare(a.Number, b.Number) })
	return file, true
}
