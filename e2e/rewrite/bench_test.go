package rewrite_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/git-ctx/ctx/internal/agent/agentsim"
	"github.com/git-ctx/ctx/internal/testkit/harness"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

// BenchmarkRebase rebases 50 commits of an agent, with ctx and without, in turns.
func BenchmarkRebase(b *testing.B) {
	bare, hooked := branchOfFifty(b, false), branchOfFifty(b, true)
	spent := map[*testrepo.Repo]time.Duration{}
	for round := 0; b.Loop(); round++ {
		for _, repo := range []*testrepo.Repo{bare, hooked} {
			repo.Git("switch", "--quiet", "main")
			for file := range 5 {
				name := fmt.Sprint(file, ".py")
				repo.Write(name, fmt.Sprintf("import module%d\n%s\n", round, repo.Git("show", "HEAD:"+name)))
			}
			repo.CommitAll("Upstream")
			repo.Git("switch", "--quiet", "topic")
			start := time.Now()
			repo.Git("rebase", "--quiet", "main")
			spent[repo] += time.Since(start)
		}
	}
	if note := hooked.Git("notes", "--ref=ctx", "show"); !strings.Contains(note, hooked.Git("rev-parse", "HEAD:4.py")) {
		b.Fatalf("the note was not carried:\n%s", note)
	}
	b.ReportMetric(float64(spent[bare].Milliseconds())/float64(b.N), "bare-ms")
	b.ReportMetric(float64(spent[hooked])/float64(spent[bare]), "times-bare")
}

func branchOfFifty(b *testing.B, withCtx bool) *testrepo.Repo {
	repo := testrepo.New(b)
	var text strings.Builder
	for line := range 300 {
		fmt.Fprintf(&text, "value%d = compute(%d)\n", line, line)
	}
	for file := range 5 {
		repo.Write(fmt.Sprint(file, ".py"), text.String())
	}
	repo.CommitAll("Start")
	if withCtx {
		init := exec.Command(filepath.Join(harness.Binaries(b), "ctx"), "init")
		init.Dir, init.Env = repo.WorkTree, repo.Env
		if out, err := init.CombinedOutput(); err != nil {
			b.Fatalf("%v: %s", err, out)
		}
	}
	repo.Git("switch", "--quiet", "--create", "topic")
	session := agentsim.New(repo.Home, repo.WorkTree, "s1")
	for i := range 50 {
		anchor := fmt.Sprintf("compute(%d)\n", 20+5*i)
		session.Prompt(fmt.Sprint("Add check ", i))
		session.Edit(fmt.Sprint(i%5, ".py"), anchor, anchor+strings.Repeat(fmt.Sprintf("check(value%d)\n", i), 3))
		repo.CommitAll(fmt.Sprint("Check ", i))
	}
	if err := os.Remove(session.Log); err != nil {
		b.Fatal(err)
	}
	return repo
}
