// Package transcripts finds the commits to which Markdown transcripts belong. These
// are the files in .ctx/transcripts, which look-up reads where a commit has no note.
package transcripts

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/system/plaintext"
)

const transcriptDir = ".ctx/transcripts"

// A mention is one commit that the head of a Markdown transcript names.
type mention struct {
	file    string // the name in transcriptDir
	prefix  string
	time    time.Time
	session provenance.Session
	commit  git.Commit // zero if the prefix names no one commit
	refused error      // why there is no session
}

// All returns, by commit, all that the transcripts say.
func All(ctx context.Context, repo *git.Repo) (map[string]*notes.Note, error) {
	mentions, named, err := findMentions(ctx, repo)
	if err != nil {
		return nil, err
	}
	guessed, err := guess(ctx, repo, mentions, named)
	found := map[string]*notes.Note{}
	for _, byCommit := range []map[string][]mention{guessed, named} {
		for commit, mentions := range byCommit {
			if note := matchOf(mentions, false).Note; note != nil {
				found[commit] = note
			}
		}
	}
	return found, err
}

// findMentions returns all mentions, and by commit those that name one.
func findMentions(ctx context.Context, repo *git.Repo) (all []mention, named map[string][]mention, err error) {
	if all = readMentions(repo); len(all) == 0 {
		return nil, nil, nil
	}
	if err := resolveMentions(ctx, repo, all); err != nil {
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

// A Match is the transcripts of one commit.
type Match struct {
	Note    *notes.Note // nil if all were refused
	Refused error       // names a file that cannot be read as text
	Guessed bool        // they name a commit that is lost, and its time fits this one
}

// Find returns, by commit, the transcripts that name these commits, or that named
// them before a rewrite.
func Find(ctx context.Context, repo *git.Repo, commits []git.Commit) (map[string]Match, error) {
	mentions, named, err := findMentions(ctx, repo)
	if len(mentions) == 0 {
		return nil, err
	}
	unnamed := slices.DeleteFunc(slices.Clone(commits), func(c git.Commit) bool { return named[c.ID] != nil })
	slices.SortFunc(unnamed, byAuthorTime)
	guessed, err := guess(ctx, repo, slices.DeleteFunc(mentions, func(m mention) bool { return len(m.around(unnamed)) == 0 }), named)
	matches := map[string]Match{}
	for _, commit := range commits {
		if found := named[commit.ID]; found != nil {
			matches[commit.ID] = matchOf(found, false)
		} else if found := guessed[commit.ID]; found != nil {
			matches[commit.ID] = matchOf(found, true)
		}
	}
	return matches, err
}

func matchOf(mentions []mention, guessed bool) Match {
	var match Match
	for _, m := range mentions {
		if m.refused != nil {
			match.Refused = m.refused
			continue
		}
		match.Note, match.Guessed = cmp.Or(match.Note, &notes.Note{}), guessed
		match.Note.AddSession(m.session)
	}
	return match
}

// readMentions skips what it cannot read: the folder is optional, and may hold anything.
func readMentions(repo *git.Repo) []mention {
	var mentions []mention
	for _, root := range []string{repo.WorkTree, repo.CommonDir} {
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
			// A file in another encoding still shows which commits it is for.
			text, refused := plaintext.Decode(data)
			if refused != nil {
				refused = hint.Wrap(fmt.Errorf("%s/%s is left out: %w", transcriptDir, entry.Name(), refused), "save the file as UTF-8")
			}
			for _, transcript := range agent.ParseMarkdown(text) {
				if len(transcript.Commits) == 0 && strings.Trim(stem, "0123456789abcdef") == "" {
					transcript.Commits = []string{stem}
				}
				for _, prefix := range transcript.Commits {
					mentions = append(mentions, mention{file: entry.Name(), prefix: prefix, time: transcript.Time, session: transcript.Session, refused: refused})
				}
			}
		}
	}
	return mentions
}

func resolveMentions(ctx context.Context, repo *git.Repo, mentions []mention) error {
	names := make([]string, len(mentions))
	for i, m := range mentions {
		names[i] = m.prefix + "^{commit}"
	}
	ids, err := repo.ObjectIDs(ctx, names)
	if err != nil {
		return err
	}
	commits, err := repo.CommitsByID(ctx, slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return id == "" }))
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
