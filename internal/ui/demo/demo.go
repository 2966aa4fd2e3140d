// Package demo plays a sample session in a scratch repository, with real git and
// the real hooks. It has a home and an environment of its own, so it reads and
// changes nothing of the user's.
package demo

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/git-ctx/ctx/internal/agent/agentsim"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/system/environ"
)

const gitconfig = "[user]\n\tname = Demo\n\temail = demo@example.com\n[maintenance]\n\tauto = false\n"

// A Stage is where the demo is shown.
type Stage struct {
	// Narrate explains what happens next.
	Narrate func(text string)
	// Ctx shows a ctx command, runs it in the repository and shows its output.
	Ctx func(repo git.Location, args ...string) error
}

// demo stops at its first error.
type demo struct {
	ctx   context.Context
	stage Stage
	repo  *git.Repo
	err   error
}

// Run plays the demo under home, which must be empty, and returns the
// repository's folder. It finds git on path.
func Run(ctx context.Context, home, path string, stage Stage) (string, error) {
	home, err := filepath.EvalSymlinks(home)
	if err != nil {
		return "", err
	}
	dir := filepath.Join(home, "shop")
	d := &demo{ctx: ctx, stage: stage, repo: &git.Repo{Location: git.Location{WorkTree: dir, Env: environ.Isolated(home, path)}}}
	d.err = os.Mkdir(dir, 0o755)
	d.write("../.gitconfig", gitconfig)
	d.git("init", "--initial-branch=main")
	d.write("cart.py", firstCart)
	d.commit("Add the cart", time.Now().Add(-time.Hour))

	d.narrate("A scratch repository gets ctx's hooks.")
	d.show("init")

	d.narrate("An agent adds discount codes on a branch. A person adds a comment, and the agent commits.")
	d.git("switch", "--create", "discounts")
	session := agentsim.New(home, dir, sessionID)
	d.playSession(session)
	d.show("log", "main..HEAD")

	d.narrate("The agent's log is deleted, main moves on, and the branch is rebased.")
	d.try(func() error { return os.Remove(session.Log) })
	d.git("switch", "main")
	d.write("cart.py", cartHeading+firstCart)
	d.commit("Describe the cart", time.Now())
	d.git("rebase", "main", "discounts")
	d.show("blame", "cart.py")

	d.narrate("Any line leads to the prompt and the tool call behind it.")
	d.show("why", lineToExplain)
	d.narrate("The commit keeps the transcript, without the secret that was in the prompt.")
	d.show("show", "HEAD")
	d.narrate("The GitHub Action posts this on the pull request.")
	d.show("summary", "main..HEAD")
	return dir, d.err
}

func (d *demo) try(step func() error) {
	if d.err == nil {
		d.err = step()
	}
}

func (d *demo) narrate(text string) {
	if d.err == nil {
		d.stage.Narrate(text)
	}
}

func (d *demo) show(args ...string) {
	d.try(func() error { return d.stage.Ctx(d.repo.Location, args...) })
}

func (d *demo) git(args ...string) {
	d.try(func() error {
		_, err := d.repo.Run(d.ctx, args...)
		return err
	})
}

func (d *demo) commit(message string, when time.Time) {
	d.git("add", "--all")
	d.try(func() error {
		date := when.Format(time.RFC3339)
		_, err := d.repo.Command(d.ctx, "commit", "--message", message).Env("GIT_AUTHOR_DATE="+date, "GIT_COMMITTER_DATE="+date).Output()
		return err
	})
}

func (d *demo) write(name, content string) {
	d.try(func() error { return os.WriteFile(filepath.Join(d.repo.WorkTree, name), []byte(content), 0o644) })
}
