package fakehub

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/system/environ"
)

// Dir returns the folder of a repository.
func (s *Server) Dir(repository string) string { return filepath.Join(s.root, repository+".git") }

// Sync opens a pull request, or brings one up to date with its two branches.
func (s *Server) Sync(pull Pull) (Pull, error) {
	g := s.gitIn(s.Dir(Repository))
	pull = s.SetPull(pull)
	g.run("fetch", "--quiet", s.Dir(pull.HeadRepository), "+"+pull.HeadBranch+":"+pull.ref())
	pull.Base, pull.Head = g.run("rev-parse", pull.BaseBranch), g.run("rev-parse", pull.ref())
	return s.SetPull(pull), g.err
}

func (p Pull) ref() string { return fmt.Sprintf("refs/pull/%d/head", p.Number) }

// Merge presses the merge button, whose method is merge, squash or rebase, and
// deletes the head branch. As on GitHub, no note is copied.
func (s *Server) Merge(number int, method string) error {
	dir, err := os.MkdirTemp(s.root, "merge")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	pull, g := s.Pull(number), s.gitIn(dir)
	g.run("clone", "--quiet", "--shared", "--branch", pull.BaseBranch, s.Dir(Repository), ".")
	before := g.run("rev-parse", "HEAD")
	switch method {
	case "merge":
		g.run("merge", "--no-ff", "--message", fmt.Sprintf("Merge pull request #%d", number), pull.Head)
	case "squash":
		messages := g.run("log", "--reverse", "--format=* %B", "HEAD.."+pull.Head)
		g.run("merge", "--squash", pull.Head)
		g.run("commit", "--message", fmt.Sprintf("%s (#%d)", pull.HeadBranch, number), "--message", messages)
	case "rebase":
		g.run("rebase", "--force-rebase", "--no-keep-empty", before, pull.Head)
	default:
		return fmt.Errorf("%q is not a merge method", method)
	}
	g.run("push", "--quiet", "origin", "HEAD:refs/heads/"+pull.BaseBranch)
	if pull.HeadRepository == Repository {
		g.run("push", "--quiet", "origin", ":"+pull.HeadBranch)
	}
	pull.MergedAs, pull.MergedAt = g.run("rev-parse", "HEAD"), time.Now()
	pull.commitsOnTheTarget = strings.Fields(g.run("rev-list", before+"..HEAD"))
	s.SetPull(pull)
	return g.err
}

// UpdateWithRebase presses "Update with rebase", which copies no note.
func (s *Server) UpdateWithRebase(number int) error {
	dir, err := os.MkdirTemp(s.root, "update")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	pull, g := s.Pull(number), s.gitIn(dir)
	g.run("clone", "--quiet", "--shared", "--branch", pull.HeadBranch, s.Dir(Repository), ".")
	g.run("rebase", "origin/"+pull.BaseBranch)
	if g.run("push", "--quiet", "--force", "origin", "HEAD"); g.err != nil {
		return g.err
	}
	_, err = s.Sync(pull)
	return err
}

// A gitSession runs git as GitHub's own user, until a command fails.
type gitSession struct {
	repo git.Repo
	err  error
}

func (s *Server) gitIn(dir string) *gitSession {
	env := append(environ.Isolated(s.root, os.Getenv("PATH")),
		"GIT_AUTHOR_NAME=Dev", "GIT_AUTHOR_EMAIL=dev@example.com", "GIT_COMMITTER_NAME=GitHub", "GIT_COMMITTER_EMAIL=noreply@example.com")
	return &gitSession{repo: git.Repo{Location: git.Location{WorkTree: dir, Env: env}}}
}

func (g *gitSession) run(args ...string) (output string) {
	if g.err == nil {
		output, g.err = g.repo.Line(context.Background(), append([]string{"-c", "maintenance.auto=false"}, args...)...)
	}
	return output
}
