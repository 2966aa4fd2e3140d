package state

import (
	"os"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/store/outcome"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

func TestWhatTheFirstReleaseLeftOutlivesTheHistoryAndTheCache(t *testing.T) {
	repo := testrepo.New(t)
	const remainder = `{"old":[],"earlier":[],"paths":["vat.py"],"since":"2026-01-02T03:04:05Z"}`
	for name, content := range map[string]string{
		"history.old": `{"commit":"` + commitID(1) + `","made":"2026-01-01T00:00:00Z","cause":"disabled"}` + "\n",
		"history": `{"commit":"` + commitID(2) + `","made":"2026-01-02T00:00:00Z","cause":"disabled"}` + "\n" +
			`{"commit":"` + commitID(3) + `","made":"2026-01-03T00:00:00Z","cause":"failed","detail":"disabled"}` + "\n",
		"cache/remainder-.git": remainder,
	} {
		testrepo.WriteFile(t, repo.StatePath(name), content)
	}
	optOuts := OptOutsOf(repo.Repo)
	expect := func(when string) {
		t.Helper()
		all, last := optOuts.Read().Latest(), optOuts.Read().Last("", func(outcome.Outcome) bool { return true })
		if len(all) != 2 || all[commitID(1)].Made.Day() != 1 || last.Commit != commitID(2) {
			t.Errorf("%s: %v, of which the last is %v", when, all, last)
		}
	}
	expect("before")
	for range 2 {
		if err := Migrate(repo.Repo); err != nil {
			t.Fatal(err)
		}
		for _, name := range []string{"history", "history.old", "cache"} {
			_ = os.RemoveAll(repo.StatePath(name))
		}
		expect("after")
	}
	if moved, _ := os.ReadFile(RemainderPath(repo.Repo)); string(moved) != remainder || len(QueueOf(repo.Repo).Entries()) > 0 {
		t.Errorf("the remainder is %q", moved)
	}
}

func TestOptOutsAreNeverDropped(t *testing.T) {
	repo := testrepo.New(t)
	testrepo.WriteFile(t, repo.StatePath("opt-outs"), `{"commit":"cut sho`)
	optOuts := OptOutsOf(repo.Repo)
	for n := range 4 {
		if err := optOuts.Add(outcome.Outcome{Commit: commitID(n), Cause: outcome.Disabled, Detail: strings.Repeat("x", 256<<10)}); err != nil {
			t.Fatal(err)
		}
	}
	if kept := len(optOuts.Read().Latest()); kept != 4 {
		t.Errorf("%d of 4 are kept", kept)
	}
}
