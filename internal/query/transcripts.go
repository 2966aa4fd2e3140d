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

const transcriptDir = ".ctx/transcripts"

// A mention is one commit that the head of a Markdown transcript names.
type mention struct {
	file    string // the name in transcriptDir
	prefix  string
	time    time.Time
	session provenance.Session
	commit  git.Commit // zero if the prefix names no one commit
}

// Transcripts returns, by commit, all that the Markdown transcripts say. A commit's
// own note, if it has one, takes their place.
func (q *Query) Transcripts(ctx context.Context) (map[string]*notes.Note, error) {
	mentions, named, err := q.mentions(ctx)
	if err != nil {
		return nil, err
	}
	guessed, err := q.guess(ctx, mentions, named)
	found := map[string]*notes.Note{}
	for _, byCommit := range []map[string][]mention{guessed, named} {
		for commit, mentions := range byCommit {
			found[commit] = noteOf(mentions)
		}
	}
	return found, err
}

// mentions returns all mentions, and by commit those that name one.
func (q *Query) mentions(ctx context.Context) (all []mention, named map[string][]mention, err error) {
	if all = q.readMentions(); len(all) == 0 {
		return nil, nil, nil
	}
	if err := q.resolveMentions(ctx, all); err != nil {
		return nil, nil, err
	}
	named = map[string][]mention{}
	for _, m := range all {
		if m.commit.ID != "" {
			named[m.commit.ID] = append(named[m.commit.ID], m)
		}
	}
	return all, named, nil
}

// findTranscripts gives commits the Markdown transcripts that name them, or that
// named them before a rewrite.
func (q *Query) findTranscripts(ctx context.Context, commits []*Commit) error {
	mentions, named, err := q.mentions(ctx)
	if len(mentions) == 0 {
		return err
	}
	var unnamed []git.Commit
	for _, commit := range commits {
		if named[commit.ID] == nil {
			unnamed = append(unnamed, commit.Commit)
		}
	}
	slices.SortFunc(unnamed, byAuthorTime)
	guessed, err := q.guess(ctx, slices.DeleteFunc(mentions, func(m mention) bool { return len(m.around(unnamed)) == 0 }), named)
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
