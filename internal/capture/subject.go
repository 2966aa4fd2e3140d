package capture

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
)

// A subject is a commit to record, or one that is about to be made.
type subject struct {
	id       string // empty until it is made
	workTree string // where it was made; empty if unknown
	changes  []provenance.Change
	parentID string       // of the first parent; empty if there is none, or it is unknown
	parent   time.Time    // when the first parent was committed
	from     time.Time    // it was made at or after from,
	until    time.Time    // and at or before until
	hints    []agent.Hint // of the shell that made it

	authored time.Time // the second in which it was first made; zero while git waits
	origin   *origin   // nil while git waits

	live bool // git waits, so the work tree is as the commit found it
}

// madeAt takes the exact time that a hook saw.
func (s *subject) madeAt(t time.Time) { s.from, s.until = t, t }

// madeIn takes a time that git knows only to the second.
func (s *subject) madeIn(second time.Time) { s.from, s.until = second, endOf(second) }

func endOf(second time.Time) time.Time { return second.Add(time.Second - time.Millisecond) }

// eachSubject hands visit a subject for each commit, in order, from two git processes.
func (r *Recorder) eachSubject(ctx context.Context, commits []git.Commit, visit func(git.Commit, subject) error) error {
	byID := map[string]git.Commit{}
	var ids, others []string
	for _, commit := range commits {
		byID[commit.ID], ids = commit, append(ids, commit.ID)
	}
	for _, commit := range commits {
		if len(commit.Parents) > 0 && byID[commit.Parents[0]].ID == "" {
			others = append(others, commit.Parents[0])
		}
	}
	parents, err := r.repo.CommitsByID(ctx, others)
	if err != nil {
		return err
	}
	for _, parent := range parents {
		byID[parent.ID] = parent
	}
	locals := r.newLocals(ctx)
	return r.repo.Changes(ctx, ids, nil, func(id string, changes []git.Change) error {
		commit := byID[id]
		s := subject{id: id, changes: changes, authored: commit.Author.When, origin: &origin{commit, locals}}
		s.madeIn(commit.Committer.When)
		if len(commit.Parents) > 0 {
			s.parentID, s.parent = commit.Parents[0], byID[commit.Parents[0]].Committer.When
		}
		return visit(commit, s)
	})
}

func pathsOf(changes []provenance.Change) []string {
	paths := make([]string, 0, len(changes))
	for _, change := range changes {
		if paths = append(paths, change.Path); change.OldPath != "" && change.OldPath != change.Path {
			paths = append(paths, change.OldPath)
		}
	}
	return paths
}

func sizeOf(changes []provenance.Change) (size int) {
	for _, change := range changes {
		for _, line := range change.New {
			size += len(line) + 1
		}
	}
	return size
}

// modificationTimes returns those of the changed files that a work tree still
// has as they were committed.
func (s *subject) modificationTimes(workTree string) map[string]time.Time {
	times := map[string]time.Time{}
	for _, change := range s.changes {
		path := filepath.Join(workTree, filepath.FromSlash(change.Path))
		info, err := os.Lstat(path)
		if len(change.Added) == 0 || err != nil || !info.Mode().IsRegular() || info.Size() > git.MaxTextSize || info.ModTime().After(s.until) {
			continue
		}
		content, err := os.ReadFile(path)
		if err == nil && slices.EqualFunc(splitLines(content), change.New, sameLine) {
			times[change.Path] = info.ModTime()
		}
	}
	return times
}

func splitLines(content []byte) []string {
	return strings.Split(strings.TrimSuffix(string(content), "\n"), "\n")
}

// sameLine allows for the line endings that git converts.
func sameLine(a, b string) bool { return strings.TrimSuffix(a, "\r") == strings.TrimSuffix(b, "\r") }
