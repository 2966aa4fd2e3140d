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

func TestANarrowSearchHidesNoAuthor(t *testing.T) {
	repo := testrepo.New(t)
	repo.CommitAll("First")
	session := func(id string) *agentsim.Session { return agentsim.New(repo.Home, repo.WorkTree, id) }
	age := func(path string) {
		if old := time.Now().Add(-48 * time.Hour); os.Chtimes(path, old, old) != nil {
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
	commit := func(wantNarrow bool, authors ...*agentsim.Session) {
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
		if a.findLogs(); a.index.Narrow() != wantNarrow {
			t.Errorf("%v: the search was narrow: %t", want, !wantNarrow)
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
		if err := errors.Join(disk.Replace(path, record, disk.Private), os.Chtimes(path, old, old), os.Chtimes(filepath.Dir(path), old, old)); err != nil {
			t.Fatal(err)
		}
	}
	find := func(hints []agent.Hint, want ...string) {
		t.Helper()
		index := New(repo.Repo).search(time.Now(), hints).Whole()
		defer index.Save()
		var got []string
		for _, log := range index.Logs() {
			got = append(got, log.Session)
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("found %v, want %v", got, want)
		}
	}
	elsewhere := t.TempDir()
	for n := range 300 {
		write(fmt.Sprint("other", n), elsewhere)
	}
	write("here", repo.WorkTree)
	find(nil, "here")
	if tables, _ := filepath.Glob(repo.StatePath("cache", "logs", "*", "table")); len(tables) == 0 {
		t.Error("no origin was remembered")
	}
	find(nil, "here")
	if New(repo.Repo).search(time.Now(), nil).Narrow() {
		t.Error("other projects' logs are still worth a look")
	}
	find([]agent.Hint{{Agent: "codex", Session: "other7"}}, "here", "other7")
	write("other8", repo.WorkTree)
	find(nil, "here", "other8")
}
