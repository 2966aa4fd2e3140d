package capture

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/agent/agentsim"
	"github.com/git-ctx/ctx/internal/system/disk"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

func TestTheShortlistHidesNoAuthor(t *testing.T) {
	repo := testrepo.New(t)
	repo.CommitAll("First")
	session := func(id string) *agentsim.Session { return agentsim.New(repo.Home, repo.WorkTree, id) }
	age := func(path string) {
		if old := time.Now().Add(-2 * dormancy); os.Chtimes(path, old, old) != nil {
			t.Fatal("cannot age", path)
		}
	}
	for n := range 300 {
		dormant := session(fmt.Sprint("dormant", n))
		dormant.Prompt("Hello")
		age(dormant.Log)
	}
	awake := session("awake")
	awake.Prompt("Hello")
	age(filepath.Dir(awake.Log))
	files := 0
	commit := func(wantPartial bool, authors ...*agentsim.Session) {
		t.Helper()
		var want []string
		for _, author := range authors {
			files++
			author.Write(fmt.Sprintf("file%d.py", files), fmt.Sprintf("def total%d(cart):\n    return sum(cart) + %[1]d\n", files))
			want = append(want, author.ID)
		}
		slices.Sort(want)
		id := repo.CommitAll("Work")
		a := New(repo.Repo).newAttempt()
		if a.findLogs(); a.partial != wantPartial {
			t.Errorf("%v: the search was partial: %t", want, a.partial)
		}
		a.id, a.base = id, id+"^"
		if f := a.run(t.Context()); !slices.Equal(slices.Sorted(slices.Values(f.Sessions)), want) {
			t.Errorf("got %+v, want the sessions %v", f, want)
		}
	}
	commit(false, awake)
	commit(true, awake)
	commit(true, session("dormant7"))
	commit(true, awake, session("dormant8"))
	commit(false, session("new"))
}

func TestRememberedOriginsHideNoLog(t *testing.T) {
	repo := testrepo.New(t)
	repo.CommitAll("First")
	write := func(id, dir string) {
		t.Helper()
		path := filepath.Join(repo.Home, ".codex", "sessions", "rollout-2026-01-02T03-04-05-"+id+".jsonl")
		record := fmt.Appendf(nil, `{"type":"session_meta","payload":{"id":%q,"cwd":%q}}`+"\n", id, dir)
		old := time.Now().Add(-time.Hour)
		if err := errors.Join(disk.Replace(path, record, disk.Private), os.Chtimes(path, old, old)); err != nil {
			t.Fatal(err)
		}
	}
	find := func(hints []agent.Hint, want ...string) {
		t.Helper()
		a := New(repo.Repo).newAttempt()
		a.hints = hints
		a.findBeyondShortlist()
		var got []string
		for _, log := range a.logs {
			got = append(got, log.Session)
		}
		if !slices.Equal(got, want) {
			t.Errorf("found %v, want %v", got, want)
		}
	}
	elsewhere := t.TempDir()
	for n := range 300 {
		write(fmt.Sprint("other", n), elsewhere)
	}
	write("here", repo.WorkTree)
	find(nil, "here")
	if !disk.Exists(repo.StatePath("cache", "origins-codex")) {
		t.Error("no origin was remembered")
	}
	find(nil, "here")
	find([]agent.Hint{{Agent: "codex", Session: "other7"}}, "here", "other7")
	write("other8", repo.WorkTree)
	find(nil, "here", "other8")
}
