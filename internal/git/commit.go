package git

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/system/hint"
)

// SessionTrailer is the key of the trailer that names a commit's sessions.
const SessionTrailer = "Agent-Session"

// A Commit is a commit's header and message.
type Commit struct {
	ID        string
	Tree      string
	Parents   []string
	Author    Signature
	Committer Signature
	Message   string
}

// A Signature says who acted, and when.
type Signature struct {
	Name, Email string
	When        time.Time
}

// Subject returns the message's first line.
func (c Commit) Subject() string {
	subject, _, _ := strings.Cut(strings.TrimSpace(c.Message), "\n")
	return subject
}

// Sessions returns the ids that the commit's trailers name, each once.
func (c Commit) Sessions() []string { return SessionsIn(c.Message) }

// SessionsIn returns the ids of a message's session trailers, each once. They
// count anywhere in it, since a squash joins and may indent whole messages.
func SessionsIn(message string) []string {
	var ids []string
	for line := range strings.Lines(message) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		value = strings.TrimSpace(value)
		if strings.EqualFold(key, SessionTrailer) && value != "" && !slices.Contains(ids, value) {
			ids = append(ids, value)
		}
	}
	return ids
}

// IDs returns the ids of commits, in their order.
func IDs(commits []Commit) []string {
	ids := make([]string, len(commits))
	for i, commit := range commits {
		ids[i] = commit.ID
	}
	return ids
}

// Short abbreviates an object id for display.
func Short(id string) string { return id[:min(len(id), 8)] }

const (
	commitFormat = "--format=%x00%H%x00%T%x00%P%x00%aN%x00%aE%x00%aI%x00%cN%x00%cE%x00%cI%x00%B"
	commitFields = 10
)

// Commits lists what `git rev-list` selects with args. A caller puts a user's
// revisions after "--end-of-options".
func (r *Repo) Commits(ctx context.Context, args ...string) ([]Commit, error) {
	return r.listCommits(ctx, nil, args...)
}

// CommitsByID returns the commits in the order given, less those that the
// repository lacks.
func (r *Repo) CommitsByID(ctx context.Context, ids []string) ([]Commit, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	return r.listCommits(ctx, ids, "--no-walk=unsorted", "--ignore-missing", "--stdin")
}

func (r *Repo) listCommits(ctx context.Context, input []string, args ...string) ([]Commit, error) {
	args = append([]string{"rev-list", "--no-commit-header", "--encoding=UTF-8", commitFormat}, args...)
	out, err := r.Command(ctx, args...).InputLines(input).Output()
	if err != nil {
		return nil, err
	}
	var commits []Commit
	for f := range slices.Chunk(strings.Split(string(out), "\x00")[1:], commitFields) {
		if len(f) < commitFields {
			return nil, fmt.Errorf("git rev-list: commit %s is cut short", f[0])
		}
		commits = append(commits, Commit{
			ID: f[0], Tree: f[1], Parents: strings.Fields(f[2]),
			Author: signature(f[3:6]), Committer: signature(f[6:9]),
			Message: strings.TrimSuffix(f[9], "\n"),
		})
	}
	return commits, nil
}

func signature(fields []string) Signature {
	when, _ := time.Parse(time.RFC3339, fields[2]) // a commit with a broken date is still a commit
	return Signature{Name: fields[0], Email: fields[1], When: when}
}

// ResolveCommit returns the id of the commit that a user's revision names.
func (r *Repo) ResolveCommit(ctx context.Context, revision string) (string, error) {
	// ":/text" takes all that follows as its pattern, and always names a commit.
	peeled := revision
	if !strings.HasPrefix(revision, ":/") {
		peeled += "^{commit}"
	}
	id, err := r.Line(ctx, "rev-parse", "--verify", "--end-of-options", peeled)
	switch {
	case err == nil && !strings.HasPrefix(id, "^"):
		return id, nil
	case ExitCode(err) < 0:
		return "", err
	case err != nil && strings.Contains(err.Error(), "is ambiguous"):
		return "", hint.Wrap(fmt.Errorf("revision %q is ambiguous", revision), "give more digits of the commit's id")
	}
	return "", hint.Wrap(&UnknownRevisionError{revision}, "git log --oneline lists the commits; git fetch brings new ones")
}

// An UnknownRevisionError is a revision that names no commit.
type UnknownRevisionError struct{ Revision string }

func (e *UnknownRevisionError) Error() string { return fmt.Sprintf("unknown revision %q", e.Revision) }
