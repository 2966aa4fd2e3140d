//go:build unix

package share_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/git-ctx/ctx/internal/agent/agentsim"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/testkit/harness"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

var full = flag.Bool("full", false, "run the stress tests at full size")

func size(small, large int) int {
	if *full {
		return large
	}
	return small
}

// An author is a work tree with an agent in it.
type author struct {
	*testrepo.Repo
	name  string
	agent *agentsim.Session
	t     *testing.T
}

func newAuthor(t *testing.T, repo *testrepo.Repo, name string) author {
	return author{repo, name, agentsim.New(repo.Home, repo.WorkTree, name), t}
}

func (a author) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(a.t.Context(), filepath.Join(harness.Binaries(a.t), program), args...)
	cmd.Dir, cmd.Env = a.WorkTree, a.Env
	return cmd
}

func (a author) ctx(args ...string) {
	a.t.Helper()
	if out, err := a.command("ctx", args...).CombinedOutput(); err != nil {
		a.t.Fatalf("ctx %s: %v\n%s", args[0], err, out)
	}
}

// stage has the agent write a file, and returns its prompt.
func (a author) stage(round int) string {
	prompt := fmt.Sprintf("Request %d for %s.", round, a.name)
	a.agent.Prompt(prompt)
	a.agent.Write(fmt.Sprint(a.name, "-", round), fmt.Sprintf("what %s wrote in round %d\n", a.name, round))
	a.agent.Say("Done.")
	a.Git("add", "--all")
	return prompt
}

func (a author) try(args ...string) {
	if _, err := a.Run(a.t.Context(), args...); err != nil {
		a.t.Error(err)
	}
}

// expectPrompts checks the notes of the commits on all branches, as git shows them.
func expectPrompts(t *testing.T, repo *testrepo.Repo, prompts []string) {
	t.Helper()
	shown := repo.Git("log", "--branches", "--notes="+notes.Ref, "--format=%N")
	for _, prompt := range prompts {
		if !strings.Contains(shown, prompt) {
			t.Fatalf("of %d prompts, no note has %q", len(prompts), prompt)
		}
	}
}

// patient keeps a loaded machine from turning a hook's work into work for later.
func patient(repo *testrepo.Repo) {
	repo.Git("config", "ctx.deadline", "5m")
	repo.Git("config", "ctx.pushDeadline", "5m")
}

func TestParallelCommitsKeepEveryNote(t *testing.T) {
	main := testrepo.New(t)
	main.CommitAll("Start")
	patient(main)
	newAuthor(t, main, "main").ctx("init")
	var authors []author
	for i := range size(5, 20) {
		name := fmt.Sprint("tree", i)
		authors = append(authors, newAuthor(t, main.AddWorktree(name), name))
	}
	var prompts []string
	for round := range size(2, 20) {
		for _, a := range authors {
			prompts = append(prompts, a.stage(round))
		}
		var all sync.WaitGroup
		for _, a := range authors {
			all.Go(func() { a.try("commit", "--quiet", "--message", "Work") })
		}
		all.Go(func() { _, _ = main.Run(t.Context(), "gc", "--quiet") }) // it may lose a race for a lock
		all.Wait()
		expectPrompts(t, main, prompts)
	}
	t.Logf("%d commits, %d at a time, kept their notes", len(prompts), len(authors))
}

func TestParallelPushesKeepEveryNote(t *testing.T) {
	origin := testrepo.New(t)
	origin.CommitAll("Start")
	var authors []author
	for i := range size(3, 8) {
		a := newAuthor(t, origin.Clone(), fmt.Sprint("clone", i))
		patient(a.Repo)
		a.ctx("init", "--share")
		authors = append(authors, a)
	}
	var prompts []string
	for round := range size(2, 20) {
		for _, a := range authors {
			prompts = append(prompts, a.stage(round))
			a.Git("commit", "--quiet", "--message", "Work")
		}
		var all sync.WaitGroup
		for _, a := range authors {
			all.Go(func() { a.try("push", "--quiet", "origin", "HEAD:refs/heads/"+a.name) })
		}
		all.Wait()
		expectPrompts(t, origin, prompts)
	}
	t.Logf("%d pushes, %d at a time, kept their notes", len(prompts), len(authors))
}

func TestAKilledHookLosesNothing(t *testing.T) {
	a := newAuthor(t, testrepo.New(t), "victim")
	a.CommitAll("Start")
	patient(a.Repo)
	a.ctx("init")
	random := rand.New(rand.NewPCG(1, 1))
	var prompts []string
	// The window follows the hook's running time: it shrinks when a kill comes too late.
	for kills, window := 0, 50*time.Millisecond; kills < size(8, 200); {
		prompts = append(prompts, a.stage(len(prompts)))
		a.Git("-c", "core.hooksPath=/dev/null", "commit", "--quiet", "--message", "Work")
		if a.killHook(time.Duration(random.Float64()*float64(window)), kills%2 == 0) {
			kills, window = kills+1, window*21/20
		} else {
			window = window * 4 / 5
		}
		a.ctx("blame", fmt.Sprint(a.name, "-", len(prompts)-1))
		expectPrompts(t, a.Repo, prompts)
	}
	a.Git("fsck", "--strict")
	if crashes, _ := filepath.Glob(filepath.Join(a.GitDir, "fast_import_crash*")); len(crashes) > 0 {
		t.Errorf("left behind: %q", crashes)
	}
	t.Logf("%d hooks were killed, and all %d commits have their notes", size(8, 200), len(prompts))
}

// killHook starts the post-commit hook, and reports whether it was still there to be killed.
func (a author) killHook(after time.Duration, withChildren bool) bool {
	hook := a.command("ctx-hook", "post-commit")
	hook.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := hook.Start(); err != nil {
		a.t.Fatal(err)
	}
	time.Sleep(after)
	pid := hook.Process.Pid
	if withChildren {
		pid = -pid
	}
	_ = syscall.Kill(pid, syscall.SIGKILL) // until Wait, the id is still the hook's
	return hook.Wait() != nil
}
