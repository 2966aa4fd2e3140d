package transcripts

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/git"
)

// guessWindow is how far a transcript's timestamp may be from its commit's.
const guessWindow = 5 * time.Minute

// guess adds to byCommit the mentions of commits that are no longer in HEAD's history, under
// commits that are. It looks at the whole history, so that every command guesses alike.
func guess(ctx context.Context, repo *git.Repo, mentions []mention, byCommit map[string][]mention) error {
	if len(mentions) == 0 {
		return nil
	}
	history, err := repo.Commits(ctx, "--ignore-missing", "HEAD", "--")
	current := map[string]bool{}
	for _, commit := range history {
		current[commit.ID] = true
	}
	lost := slices.DeleteFunc(mentions, func(m mention) bool { return current[m.commit.ID] })
	if err != nil || len(lost) == 0 || len(history) == 0 {
		return err
	}
	candidates := slices.DeleteFunc(history, func(c git.Commit) bool { return byCommit[c.ID] != nil })
	slices.SortFunc(candidates, byAuthorTime)
	authors, err := transcriptAuthors(ctx, repo)
	for _, m := range lost {
		if id := m.closest(candidates, authors[m.file]); id != "" {
			m.guessed = true
			byCommit[id] = append(byCommit[id], m)
		}
	}
	return err
}

// transcriptAuthors returns the address of whoever committed each transcript file.
func transcriptAuthors(ctx context.Context, repo *git.Repo) (map[string]string, error) {
	out, err := repo.Run(ctx, "log", "--no-show-signature", "--no-follow", "--no-renames", "--root", "--diff-filter=A",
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

func byAuthorTime(a, b git.Commit) int { return a.Author.When.Compare(b.Author.When) }

// around returns those of the commits, which are in order of time, whose time fits.
// A rewrite keeps the author's date, so where the old commit is still there it must be equal.
func (m mention) around(commits []git.Commit) []git.Commit {
	from, to := m.time.Add(-guessWindow), m.time.Add(guessWindow)
	if m.commit.ID != "" {
		from, to = m.commit.Author.When, m.commit.Author.When
	}
	start := sort.Search(len(commits), func(i int) bool { return !commits[i].Author.When.Before(from) })
	end := sort.Search(len(commits), func(i int) bool { return commits[i].Author.When.After(to) })
	return commits[start:end]
}

// closest returns the one commit, of candidates in order of time, that fits best.
func (m mention) closest(candidates []git.Commit, email string) string {
	email = cmp.Or(m.commit.Author.Email, email)
	misfit := func(a, b git.Commit) int {
		return cmp.Or(cmp.Compare(a.Author.When.Sub(m.time).Abs(), b.Author.When.Sub(m.time).Abs()), likeness(b, m.commit)-likeness(a, m.commit))
	}
	fitting := slices.DeleteFunc(slices.Clone(m.around(candidates)), func(c git.Commit) bool {
		return email != "" && !strings.EqualFold(email, c.Author.Email)
	})
	slices.SortFunc(fitting, misfit)
	if len(fitting) == 0 || len(fitting) > 1 && misfit(fitting[0], fitting[1]) == 0 {
		return ""
	}
	return fitting[0].ID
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
