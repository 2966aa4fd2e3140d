package query

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/gitai"
	"github.com/git-ctx/ctx/internal/store/transcripts"
)

// Link says how a commit's note was found. It is empty if none was.
type Link string

// The links, beside those that are the method by which a note was recovered.
const (
	LinkNote       Link = "note"       // in refs/notes/ctx, on the commit itself
	LinkTranscript Link = "transcript" // a Markdown transcript names the commit
	LinkGuess      Link = "guess"      // a Markdown transcript names a lost commit, and its time fits this one
	LinkGitAI      Link = "git-ai"     // in refs/notes/ai, which another tool writes
)

// IsTranscript reports whether the note was made from a Markdown transcript, and so claims no lines.
func (l Link) IsTranscript() bool { return l == LinkTranscript || l == LinkGuess }

// A finder calls setNote on those commits for which it has a note.
type finder func(ctx context.Context, commits []*Commit) error

// findNotes is the one place where look-up gets notes. Each finder sees only the
// commits for which those before it had nothing.
func (q *Query) findNotes(ctx context.Context, commits []*Commit) error {
	edges := q.shallowEdges()
	for _, commit := range commits {
		commit.shallow = edges[commit.ID]
	}
	for _, find := range []finder{q.findStored, q.findTranscripts, q.findGitAI} {
		lacking := slices.DeleteFunc(slices.Clone(commits), func(c *Commit) bool { return c.Note != nil })
		if len(lacking) == 0 {
			break
		}
		if err := find(ctx, lacking); err != nil {
			return err
		}
	}
	return q.keepShared(ctx, commits)
}

// findStored shares many commits between two readers, unless notes may have to be downloaded.
func (q *Query) findStored(ctx context.Context, commits []*Commit) error {
	const many = 16
	size := len(commits)
	if size >= many && !q.repo.IsPartial() {
		size /= 2
	}
	var group errgroup.Group
	for part := range slices.Chunk(commits, size+1) {
		group.Go(func() error {
			stored, err := q.store.Read(ctx, idsOf(part)...)
			for _, commit := range part {
				if note := stored[commit.ID]; note != nil {
					commit.setNote(note, LinkNote)
				}
			}
			return err
		})
	}
	return group.Wait()
}

func (q *Query) findTranscripts(ctx context.Context, commits []*Commit) error {
	headers := make([]git.Commit, len(commits))
	for i, commit := range commits {
		headers[i] = commit.Commit
	}
	matches, err := transcripts.Find(ctx, q.repo, headers)
	for _, commit := range commits {
		match := matches[commit.ID]
		if commit.refused = match.Refused; match.Guessed {
			commit.setNote(match.Note, LinkGuess)
		} else if match.Note != nil {
			commit.setNote(match.Note, LinkTranscript)
		}
	}
	return err
}

// findGitAI falls back on another tool's notes, which have lines but no steps.
func (q *Query) findGitAI(ctx context.Context, commits []*Commit) error {
	found, err := gitai.Read(ctx, q.repo, idsOf(commits))
	for _, commit := range commits {
		if note := found[commit.ID]; note != nil {
			commit.setNote(note, LinkGitAI)
		}
	}
	if err != nil {
		return ctx.Err() // damage to that tool's ref must not take away ctx's own answers
	}
	return nil
}

func idsOf(commits []*Commit) []string {
	ids := make([]string, len(commits))
	for i, commit := range commits {
		ids[i] = commit.ID
	}
	return ids
}
