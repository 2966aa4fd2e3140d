package query_test

import (
	"os"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/query"
)

func transcript(commits, timestamp, task string) string {
	return "# Agent Session Transcript\ncommit: " + commits + "\ntimestamp: " + timestamp + "\ntask: " + task + "\n\n## Step 1: Try\nFailed: no.\n"
}

func (f *fixture) commitAt(date, author string) string {
	f.Git("commit", "--allow-empty", "--message", date, "--date", date, "--author", author+" <"+author+"@example.com>")
	return f.Git("rev-parse", "HEAD")
}

func (f *fixture) wantLinks(want string) {
	f.t.Helper()
	var got []string
	for _, entry := range must[*query.Log](f.t)(f.query().Log(f.t.Context(), query.LogOptions{})).Entries {
		got = append(got, string(entry.Link)+":"+entry.Task)
	}
	equal(f.t, strings.Join(got, " "), want)
}

func TestTranscriptsAreFoundByCommit(t *testing.T) {
	f := newFixture(t)
	f.Write("a.py", mine)
	one := f.commit("", "one")
	two, three := f.commit("", "two"), f.commit("", "three")
	f.prompt("noted")
	f.agentWrites("b.py", first)
	noted := f.commit("s1", "four")
	f.Write(".ctx/transcripts/x.md", transcript(one[:7]+", "+two+", "+noted, "", "修复"))
	f.Write(".git/.ctx/transcripts/"+three[:12]+".md", transcript("", "", "named"))
	f.Write(".ctx/transcripts/README.md", "\x00not a transcript")
	f.wantLinks("note:noted transcript:named transcript:修复 transcript:修复")

	equal(t, f.wantOrigins(file("a.py"), "unrecorded").Lines[0].Task(), "修复")
	equal(t, len(f.why(1).Failures), 1)
}

func TestALinkIsNoTranscript(t *testing.T) {
	f := newFixture(t)
	f.Write("elsewhere", transcript(f.commit("", "one"), "", "private"))
	f.Write(".ctx/transcripts/README", "")
	if err := os.Symlink(f.Path("elsewhere"), f.Path(".ctx/transcripts/x.md")); err != nil {
		t.Skip(err)
	}
	f.wantLinks(":")
}

func TestARewrittenCommitIsGuessed(t *testing.T) {
	f := newFixture(t)
	f.commitAt("2026-05-04T09:00:00Z", "dev")
	old := f.commitAt("2026-05-04T10:00:00Z", "dev")
	f.Git("commit", "--amend", "--allow-empty", "--message", "reworded")
	f.commitAt("2026-05-04T11:00:00Z", "dev")
	f.commitAt("2026-05-04T11:00:20Z", "ann")
	f.Write(".ctx/transcripts/a.md", transcript(old[:12], "", "amended"))
	f.Write(".ctx/transcripts/b.md", transcript("3f2a7c92e1b4", "2026-05-04T19:00:21+08:00", "lost"))
	f.Write(".ctx/transcripts/c.md", transcript("4f2a7c92e1b4", "2026-05-04T09:30:00Z", "far"))
	f.commit("", "dev commits the transcripts")
	f.wantLinks(": : guess:lost guess:amended :")
}

func TestATieGivesNoGuess(t *testing.T) {
	f := newFixture(t)
	f.commitAt("2026-05-04T09:00:00Z", "dev")
	f.commitAt("2026-05-04T09:02:00Z", "dev")
	f.Write(".ctx/transcripts/a.md", transcript("3f2a7c92e1b4", "2026-05-04T09:01:00Z", "lost"))
	f.wantLinks(": :")
}
