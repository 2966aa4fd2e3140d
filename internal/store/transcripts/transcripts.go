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

	"github.com/git-ctx/ctx/internal/agent/generic"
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
	guessed bool
}

// All returns, by commit, all that the transcripts say.
func All(ctx context.Context, repo *git.Repo) (map[string]*notes.Note, error) {
	mentions, byCommit, err := findMentions(ctx, repo)
	err = cmp.Or(err, guess(ctx, repo, mentions, byCommit))
	found := map[string]*notes.Note{}
	for commit, mentions := range byCommit {
		if note := matchOf(mentions).Note; note != nil {
			found[commit] = note
		}
	}
	return found, err
}

// findMentions returns all mentions, and by commit those that name one.
func findMentions(ctx context.Context, repo *git.Repo) (all []mention, byCommit map[string][]mention, _ error) {
	if all = readMentions(repo); len(all) == 0 {
		return nil, nil, nil
	}
	names := make([]string, len(all))
	for i, m := range all {
		names[i] = m.prefix + "^{commit}"
	}
	ids, err := repo.ObjectIDs(ctx, names)
	if err != nil {
		return nil, nil, err
	}
	commits, err := repo.CommitsByID(ctx, slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return id == "" }))
	if err != nil {
		return nil, nil, err
	}
	byID, byCommit := map[string]git.Commit{}, map[string][]mention{}
	for _, commit := range commits {
		byID[commit.ID] = commit
	}
	for i, id := range ids {
		if commit, found := byID[id]; found && strings.HasPrefix(id, all[i].prefix) { // and not a branch of that name
			all[i].commit = commit
			byCommit[id] = append(byCommit[id], all[i])
		}
	}
	return all, byCommit, nil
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
	mentions, byCommit, err := findMentions(ctx, repo)
	if len(mentions) == 0 {
		return nil, err
	}
	unnamed := slices.DeleteFunc(slices.Clone(commits), func(c git.Commit) bool { return byCommit[c.ID] != nil })
	slices.SortFunc(unnamed, byAuthorTime)
	err = guess(ctx, repo, slices.DeleteFunc(mentions, func(m mention) bool { return len(m.around(unnamed)) == 0 }), byCommit)
	matches := map[string]Match{}
	for _, commit := range commits {
		matches[commit.ID] = matchOf(byCommit[commit.ID])
	}
	return matches, err
}

func matchOf(mentions []mention) Match {
	var match Match
	for _, m := range mentions {
		if m.refused != nil {
			match.Refused = m.refused
			continue
		}
		match.Note, match.Guessed = cmp.Or(match.Note, &notes.Note{}), m.guessed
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
			for _, transcript := range generic.ParseMarkdown(text) {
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
