package query

import (
	"context"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
)

// Commits returns the commits with these full ids, in the order given, less those
// that the repository lacks.
func (q *Query) Commits(ctx context.Context, ids []string) ([]*Commit, error) {
	headers, err := q.repo.CommitsByID(ctx, ids)
	if err != nil {
		return nil, err
	}
	return q.loadCounted(ctx, headers)
}

// load reads the commits' notes against their changes, within paths if any are given.
func (q *Query) load(ctx context.Context, headers []git.Commit, paths []string) ([]*Commit, error) {
	commits := unread(headers)
	group, groupCtx := errgroup.WithContext(ctx)
	findNotes := sync.OnceValue(func() error { return q.findNotes(groupCtx, commits) })
	group.Go(findNotes)
	group.Go(func() error { return q.readFiles(groupCtx, commits, paths, findNotes) })
	if err := group.Wait(); err != nil {
		return commits, err
	}
	return commits, q.recoverNotes(ctx, commits, paths)
}

func unread(headers []git.Commit) []*Commit {
	commits := make([]*Commit, len(headers))
	for i, header := range headers {
		commits[i] = &Commit{Commit: header}
	}
	return commits
}

// notesRead is what [Query.readFiles] awaits where the commits have their notes already.
func notesRead() error { return nil }

// complete gives a commit from a [Blame], whose note is read already, all of its files.
func (q *Query) complete(ctx context.Context, commit *Commit) error {
	if err := q.readFiles(ctx, []*Commit{commit}, nil, notesRead); err != nil {
		return err
	}
	return q.markGenerated(ctx, commit.ID, commit.Files)
}

// readFiles sets the commits' Files. Git starts on the diffs before awaitNotes returns.
func (q *Query) readFiles(ctx context.Context, commits []*Commit, paths []string, awaitNotes func() error) error {
	byID := make(map[string]*Commit, len(commits))
	for _, commit := range commits {
		byID[commit.ID] = commit
	}
	err := q.repo.Changes(ctx, idsOf(commits), paths, func(id string, changes []git.Change) error {
		if err := awaitNotes(); err != nil {
			return err
		}
		commit := byID[id]
		// Claims may follow a rename only where all of the commit is in view.
		claimsOn := func(string) []provenance.Claim { return commit.claims }
		if paths == nil && commit.ClaimsLines() {
			byPath := provenance.Distribute(changes, commit.claims)
			claimsOn = func(path string) []provenance.Claim { return byPath[path] }
		}
		commit.Files = make([]File, len(changes))
		for i, change := range changes {
			commit.Files[i] = q.resolve(commit, change, claimsOn(change.Path))
			if q.pastFormatters {
				commit.Files[i].markReformatted(change)
			}
		}
		return nil
	})
	if err != nil || paths == nil {
		return err
	}
	renamed := slices.DeleteFunc(slices.Clone(commits), func(c *Commit) bool { return !c.mayClaimUnderAnotherName() })
	return q.readFiles(ctx, renamed, nil, awaitNotes)
}

// mayClaimUnderAnotherName reports whether a file with a new name may be in the
// note under a name that it lost in an amend or a squash.
func (c *Commit) mayClaimUnderAnotherName() bool {
	return c.ClaimsLines() && slices.ContainsFunc(c.Files, func(file File) bool {
		return file.OldPath != file.Path && file.Tally().Other > 0
	})
}

// pathspec returns each path once, or none, which means all, if they might not
// fit on a command line.
func pathspec(paths []string) []string {
	const maxBytes = 16 << 10
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	if len(strings.Join(paths, " ")) > maxBytes {
		return nil
	}
	return paths
}

// literally stops git from reading paths as patterns.
func literally(paths []string) []string {
	literal := make([]string, len(paths))
	for i, path := range paths {
		literal[i] = ":(literal)" + path
	}
	return literal
}

// Recorded visits, newest first, the selected commits that have a note in
// refs/notes/ctx. Only a batch of them is in memory at once.
func (q *Query) Recorded(ctx context.Context, revisions []string, visit func(*Commit) error) error {
	const batch = 500
	headers, err := q.selected(ctx, LogOptions{Revisions: revisions})
	if err != nil {
		return err
	}
	for part := range slices.Chunk(headers, batch) {
		commits := unread(part)
		if err := q.findStored(ctx, commits); err != nil {
			return err
		}
		commits = slices.DeleteFunc(commits, func(c *Commit) bool { return c.Note == nil })
		if err := q.readFiles(ctx, commits, nil, notesRead); err != nil {
			return err
		}
		for _, commit := range commits {
			if err := visit(commit); err != nil {
				return err
			}
		}
	}
	return nil
}
