package query

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// Replaced explains the lines that a commit removed or changed.
type Replaced struct {
	Commit *Commit
	Files  []ReplacedFile // the lines are numbered as in the first parent
	More   int            // files that were not looked at
}

// A ReplacedFile is the reasons for one file's old lines.
type ReplacedFile struct {
	*Reasons
	// Beside marks a file that only gained lines, such as a missing check. These are the lines next to them.
	Beside bool
}

// Git blames one file a process, and a fix changes few.
const maxReplacedFiles = 30

// Replaced finds the requests behind the lines that a commit, such as a fix, took away.
func (q *Query) Replaced(ctx context.Context, revision string) (*Replaced, error) {
	commit, err := q.Commit(ctx, revision)
	if err != nil {
		return nil, err
	}
	files, err := q.filesSinceFirstParent(ctx, commit)
	if err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(f File) bool { return f.OldPath == "" || f.Ignored || len(f.Added)+f.Removed == 0 })
	slices.SortStableFunc(files, func(a, b File) int { return b.Removed - a.Removed })
	r := &Replaced{Commit: commit, More: max(0, len(files)-maxReplacedFiles)}
	r.Files = make([]ReplacedFile, len(files)-r.More)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(4)
	for i := range r.Files {
		group.Go(func() (err error) {
			r.Files[i], err = q.replacedIn(ctx, files[i], commit.ID+"^")
			return err
		})
	}
	err = group.Wait()
	r.Files = slices.DeleteFunc(r.Files, func(f ReplacedFile) bool { return f.Reasons == nil || f.Beside && len(f.Requests) == 0 })
	return r, err
}

// filesSinceFirstParent has all that a merge brought, where its own Files have only what it resolved.
func (q *Query) filesSinceFirstParent(ctx context.Context, commit *Commit) (files []File, err error) {
	if len(commit.Parents) < 2 {
		return slices.Clone(commit.Files), nil
	}
	changes, err := q.repo.Diff(ctx, commit.Parents[0], commit.ID)
	for _, change := range changes {
		files = append(files, q.resolve(commit, change, nil))
	}
	return files, err
}

func (q *Query) replacedIn(ctx context.Context, file File, parent string) (ReplacedFile, error) {
	wanted, respaced := map[int]bool{}, map[int]bool{}
	for _, line := range file.Added {
		respaced[line.oldIndex] = respaced[line.oldIndex] || line.Respaced
	}
	for _, index := range file.removed {
		wanted[index+1] = !respaced[index]
	}
	beside := file.Removed == 0
	for added, line := range file.Added {
		if beside {
			wanted[line.Number-added-1], wanted[line.Number-added] = true, true
		}
	}
	blame, err := q.Blame(ctx, BlameOptions{Path: file.OldPath, Revision: parent})
	if err != nil {
		return ReplacedFile{}, err
	}
	if blame.Lines = slices.DeleteFunc(blame.Lines, func(line BlameLine) bool { return !wanted[line.Number] }); len(blame.Lines) == 0 {
		return ReplacedFile{}, nil
	}
	reasons, err := q.reasonsFor(ctx, blame)
	return ReplacedFile{reasons, beside}, err
}

// NothingExplained returns the negative answer for a commit that replaced no agent's lines.
func (r *Replaced) NothingExplained() error {
	if slices.ContainsFunc(r.Files, func(f ReplacedFile) bool { return len(f.Requests) > 0 }) {
		return nil
	}
	short, next := git.Short(r.Commit.ID), "ctx why FILE:LINE follows one line back through later changes"
	if r.Commit.Tally().Agent > 0 || slices.ContainsFunc(r.Commit.Sessions(), func(s provenance.Session) bool { return len(s.Steps) > 0 }) {
		next = "ctx show " + short + " has the session that made it"
	}
	return hint.Negative(hint.Wrap(fmt.Errorf("%s removes or changes no line that a session accounts for", short), next))
}
