package capture

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/git-ctx/ctx/internal/agent/agentsim"
	"github.com/git-ctx/ctx/internal/testrepo"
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
