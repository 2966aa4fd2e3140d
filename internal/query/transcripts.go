package query

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/notes"
	"github.com/git-ctx/ctx/provenance"
)

const (
	transcriptDir = ".ctx/transcripts"
	// guessWindow is how far a transcript's timestamp may be from its commit's.
	guessWindow = 5 * time.Minute
)

// A mention is one commit that the head of a Markdown transcript names.
type mention struct {
	file    string // the name in transcriptDir
	prefix  string
	time    time.Time
	session provenance.Session
	commit  git.Commit // zero if the prefix names no one commit
}

// findTranscripts gives commits the Markdown transcripts that name them, or that
// named them before a rewrite.
func (q *Query) findTranscripts(ctx context.Context, commits []*Commit) error {
	mentions := q.readMentions()
	if len(mentions) == 0 {
		return nil
	}
	if err := q.resolveMentions(ctx, mentions); err != nil {
		return err
	}
	named := map[string][]mention{}
	for _, m := range mentions {
		named[m.commit.ID] = append(named[m.commit.ID], m)
	}
	guessed, err := q.guess(ctx, mentions, named)
	for _, commit := range commits {
		if found := named[commit.ID]; found != nil {
			commit.setNote(noteOf(found), LinkTranscript)
		} else if found := guessed[commit.ID]; found != nil {
			commit.setNote(noteOf(found), LinkGuess)
		}
	}
	return err
}

func noteOf(mentions []mention) *notes.Note {
	note := &notes.Note{}
	for _, m := range mentions {
		note.AddSession(m.session)
	}
	return note
}

// readMentions skips what it cannot read: the folder is optional, and may hold anything.
func (q *Query) readMentions() []mention {
	var mentions []mention
	for _, root := range []string{q.repo.WorkTree, q.repo.CommonDir} {
		if root == "" {
			continue
		}
		dir := filepath.Join(root, transcriptDir)
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			stem, isMarkdown := strings.CutSuffix(entry.Name(), ".md")
			// A committed link could point at any of the user's files.
			if info, err := entry.Info(); err != nil || !isMarkdown || !info.Mode().IsRegular() || info.Size() > notes.MaxSize {
				continue
			}
			data, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
			for _, transcript := range agent.ParseMarkdown(data) {
				if len(transcript.Commits) == 0 && strings.Trim(stem, "0123456789abcdef") == "" {
					transcript.Commits = []string{stem}
				}
				for _, prefix := range transcript.Commits {
					mentions = append(mentions, mention{file: entry.Name(), prefix: prefix, time: transcript.Time, session: transcript.Session})
				}
			}
		}
	}
	return mentions
}

func (q *Query) resolveMentions(ctx context.Context, mentions []mention) error {
	names := make([]string, len(mentions))
	for i, m := range mentions {
		names[i] = m.prefix + "^{commit}"
	}
	ids, err := q.repo.ObjectIDs(ctx, names)
	if err != nil {
		return err
	}
	commits, err := q.repo.CommitsByID(ctx, slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return id == "" }))
	byID := map[string]git.Commit{}
	for _, commit := range commits {
		byID[commit.ID] = commit
	}
	for i, id := range ids {
		if strings.HasPrefix(id, mentions[i].prefix) { // and not a branch of that name
			mentions[i].commit = byID[id]
		}
	}
	return err
}

// guess matches the mentions of commits that are no longer in HEAD's history with
// those that are. It looks at the whole history, so that every command guesses alike.
func (q *Query) guess(ctx context.Context, mentions []mention, named map[string][]mention) (map[string][]mention, error) {
	history, err := q.repo.Commits(ctx, "--ignore-missing", "HEAD", "--")
	if err != nil {
		return nil, err
	}
	current := map[string]bool{}
	for _, commit := range history {
		current[commit.ID] = true
	}
	lost := slices.DeleteFunc(slices.Clone(mentions), func(m mention) bool { return current[m.commit.ID] })
	if len(lost) == 0 || len(history) == 0 {
		return nil, nil
	}
	candidates := slices.DeleteFunc(history, func(c git.Commit) bool { return named[c.ID] != nil })
	slices.SortFunc(candidates, func(a, b git.Commit) int { return a.Author.When.Compare(b.Author.When) })
	authors, err := q.transcriptAuthors(ctx)
	guessed := map[string][]mention{}
	for _, m := range lost {
		if id := m.closest(candidates, authors[m.file]); id != "" {
			guessed[id] = append(guessed[id], m)
		}
	}
	return guessed, err
}

// transcriptAuthors returns the address of whoever committed each transcript file.
func (q *Query) transcriptAuthors(ctx context.Context) (map[string]string, error) {
	out, err := q.repo.Run(ctx, "log", "--no-show-signature", "--no-follow", "--no-renames", "--root", "--diff-filter=A",
		"--name-only", "--format=%x00%aE", "HEAD", "--", transcriptDir)
	authors := map[string]string{}
	for entry := range strings.SplitSeq(string(out), "\x00") {
		email, paths, _ := strings.Cut(entry, "\n")
		for path := range strings.SplitSeq(paths, "\n") {
			authors[strings.TrimPrefix(path, transcriptDir+"/")] = email
		}
	}
	return authors, err
}

// closest returns the one commit, of candidates in order of time, that fits best.
// A rewrite keeps the author and the author's date, so where the old commit is
// still there they must be equal.
func (m mention) closest(candidates []git.Commit, email string) string {
	when, window := m.time, guessWindow
	if m.commit.ID != "" {
		when, window, email = m.commit.Author.When, 0, m.commit.Author.Email
	}
	first, _ := slices.BinarySearchFunc(candidates, when.Add(-window), func(c git.Commit, t time.Time) int { return c.Author.When.Compare(t) })
	best, least := "", time.Duration(0)
	for _, commit := range candidates[first:] {
		distance := commit.Author.When.Sub(when).Abs()
		if distance > window {
			break
		}
		if email != "" && !strings.EqualFold(email, commit.Author.Email) {
			continue
		}
		distance += time.Second - time.Duration(likeness(commit, m.commit)) // which only breaks a tie
		if least == 0 || distance < least {
			best, least = commit.ID, distance
		} else if distance == least {
			best = ""
		}
	}
	return best
}

// likeness counts what else a commit has in common with an old one.
func likeness(commit, old git.Commit) int {
	count := 0
	for _, same := range []bool{commit.Subject() == old.Subject(), commit.Tree == old.Tree, slices.Equal(commit.Parents, old.Parents)} {
		if same && old.ID != "" {
			count++
		}
	}
	return count
}
