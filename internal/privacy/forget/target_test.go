package forget

import (
	"strings"
	"testing"
	"time"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

// record gives a commit a note in which each session has one message.
func record(t *testing.T, repo *testrepo.Repo, commit string, when time.Time, sessions ...string) {
	t.Helper()
	note := &notes.Note{}
	for _, id := range sessions {
		step := provenance.Step{ID: "m", Kind: provenance.StepKind(notes.KindMessage), Time: when, Text: "words"}
		note.AddSession(provenance.Session{Agent: "demo", ID: id, Steps: []provenance.Step{step}})
	}
	if err := notes.In(repo.Repo).Add(t.Context(), map[string]*notes.Note{commit: note}); err != nil {
		t.Fatal(err)
	}
}

func TestTargetNeverGuesses(t *testing.T) {
	repo := testrepo.New(t)
	commit, gone := repo.CommitAll("one"), strings.Repeat("a", 40)
	record(t, repo, commit, time.Now(), "session-1", "session-12", commit[:8]+"-uuid")
	record(t, repo, gone, time.Now(), "old")
	for name, want := range map[string]string{
		"session-1":       "demo:session-1",
		"demo:session-12": "demo:session-12",
		"session":         `"session" matches 2 sessions`,
		"ses":             `"ses" is no commit`,
		commit[:8]:        "names both a commit and a session",
		commit[:8] + "^0": "closing/",
		gone:              "message/",
		"--all":           "is no commit",
		"":                "is no commit",
	} {
		var got string
		if tombstones, err := target(t.Context(), repo.Repo, name); err != nil {
			got = err.Error()
		} else if len(tombstones) == 1 {
			got = fullName(tombstones[0]) + strings.Join(tombstones[0].Records, " ")
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q gave %q, want %q", name, got, want)
		}
	}
}

func TestExpiredSparesTeammatesAndDatesProseByItsCommit(t *testing.T) {
	repo := testrepo.New(t)
	fetched, recent := repo.CommitAll("fetched"), repo.CommitAll("recent")
	repo.Git("commit", "--allow-empty", "--date=2020-01-01T00:00:00Z", "--message=old")
	record(t, repo, fetched, time.Unix(1e9, 0), "teammate")
	repo.Git("update-ref", "refs/notes/remotes/origin/ctx", notes.Ref)
	repo.Git("update-ref", "-d", notes.Ref)
	record(t, repo, recent, time.Time{}, "undated-recent")
	record(t, repo, repo.Git("rev-parse", "HEAD"), time.Time{}, "undated-old")
	for everyone, want := range map[bool]int{false: 1, true: 2} {
		plan, err := Expired(t.Context(), repo.Repo, time.Now().Add(-time.Hour), everyone)
		if err != nil || len(plan.Notes) != want || plan.Notes[recent] > 0 {
			t.Errorf("everyone=%v: %v, %v", everyone, plan.Notes, err)
		}
	}
}
