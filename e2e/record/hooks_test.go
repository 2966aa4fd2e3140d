//go:build unix

package record_test

import (
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/creack/pty"

	"github.com/git-ctx/ctx/internal/agent/agentsim"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/testkit/harness"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

func command(repo *testrepo.Repo, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = repo.WorkTree, repo.Env
	return cmd
}

func runCtx(t *testing.T, repo *testrepo.Repo, args ...string) {
	t.Helper()
	if out, err := command(repo, filepath.Join(harness.Binaries(t), "ctx"), args...).CombinedOutput(); err != nil {
		t.Fatalf("ctx %s: %v\n%s", args[0], err, out)
	}
}

func recordingRepo(t *testing.T) *testrepo.Repo {
	t.Helper()
	repo := testrepo.New(t)
	repo.CommitAll("Start")
	repo.Git("config", "ctx.deadline", "1m")
	runCtx(t, repo, "init")
	return repo
}

func TestATerminalGetsAtMostOneLine(t *testing.T) {
	repo := recordingRepo(t)
	session := agentsim.New(repo.Home, repo.WorkTree, "s1")
	session.Prompt("Write it")
	commit := func(want string, options ...string) {
		t.Helper()
		repo.Git("add", "--all")
		cmd := command(repo, "git", append(options, "commit", "--quiet", "--message", "Change")...)
		screen, err := pty.Start(cmd)
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = screen.Close() }()
		out, _ := io.ReadAll(screen) // it fails when git closes the terminal
		if err := cmd.Wait(); err != nil || strings.TrimSpace(string(out)) != want {
			t.Errorf("got %q (%v), want %q", out, err, want)
		}
	}
	session.Write("a.py", "alpha = compute(1)\nbeta = compute(2)\n")
	commit("ctx: recorded 1 session, 2 lines")
	repo.Write("mine.txt", "mine\n")
	commit("")
	session.Write("b.py", "gamma = compute(3)\n")
	commit("ctx: recording passed ctx.deadline, so it was queued", "-c", "ctx.deadline=0s")
}

func TestCommitsAtOnceInSeveralWorkTreesKeepTheirOwnSessions(t *testing.T) {
	repo := recordingRepo(t)
	var trees []*testrepo.Repo
	for i := range 4 {
		tree := repo.AddWorktree(fmt.Sprint("tree", i))
		session := agentsim.New(repo.Home, tree.WorkTree, filepath.Base(tree.WorkTree))
		session.Prompt("The same task")
		session.Write("a.py", "import os\nimport sys\nprint(os.environ, sys.argv)\n")
		tree.Git("add", "--all")
		trees = append(trees, tree)
	}
	var commits sync.WaitGroup
	for _, tree := range trees {
		commits.Go(func() {
			if _, err := tree.Run(t.Context(), "commit", "--message", "The same change"); err != nil {
				t.Error(err)
			}
		})
	}
	commits.Wait()
	runCtx(t, repo, "status") // on a busy machine, a note may have been left waiting for the lock
	for _, tree := range trees {
		sessions := notes.Parse([]byte(tree.Git("notes", "--ref=ctx", "show", "HEAD"))).Sessions()
		if want := filepath.Base(tree.WorkTree); len(sessions) != 1 || sessions[0].ID != want {
			t.Errorf("%s has %d sessions: %v", want, len(sessions), sessions)
		}
	}
}
