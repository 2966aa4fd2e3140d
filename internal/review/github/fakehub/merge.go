package fakehub

import (
	"cmp"
	"fmt"
	"path/filepath"
	"time"

	"github.com/git-ctx/ctx/internal/review/forgetest"
)

// Dir returns the folder of a repository.
func (s *Server) Dir(repository string) string { return filepath.Join(s.root, repository+".git") }

// Sync opens a pull request, or brings one up to date with its two branches.
func (s *Server) Sync(pull Pull) (Pull, error) {
	g := forgetest.GitIn(s.root, s.Dir(Repository))
	pull = s.SetPull(pull)
	g.Run("fetch", "--quiet", s.Dir(pull.HeadRepository), "+"+pull.HeadBranch+":"+pull.ref())
	pull.Base, pull.Head = g.Run("rev-parse", pull.BaseBranch), g.Run("rev-parse", pull.ref())
	return s.SetPull(pull), g.Err
}

func (p Pull) ref() string { return fmt.Sprintf("refs/pull/%d/head", p.Number) }

// Merge presses the merge button, whose method is merge, squash or rebase, and
// deletes the head branch. As on GitHub, no note is copied. A layer of a stack
// lands on the trunk, and must come after those below it.
func (s *Server) Merge(number int, method string) error {
	pull := s.Pull(number)
	trunk := cmp.Or(pull.Trunk, pull.BaseBranch)
	g := forgetest.Clone(s.root, s.Dir(Repository), trunk)
	before := g.Run("rev-parse", "HEAD")
	start := before
	if trunk != pull.BaseBranch {
		start = pull.Base
	}
	if method != "merge" {
		g.Run("checkout", "--quiet", pull.Head)
	}
	switch method {
	case "merge":
		g.Run("merge", "--no-ff", "--message", fmt.Sprintf("Merge pull request #%d", number), pull.Head)
	case "squash":
		messages := g.Run("log", "--reverse", "--format=* %B", start+"..")
		if start != before {
			g.Run("rebase", "--onto", before, start)
		}
		head := g.Run("rev-parse", "HEAD")
		g.Run("checkout", "--quiet", before)
		g.Run("merge", "--squash", head)
		g.Run("commit", "--message", fmt.Sprintf("%s (#%d)", pull.HeadBranch, number), "--message", messages)
	case "rebase":
		g.Run("rebase", "--force-rebase", "--no-keep-empty", "--onto", before, start)
	default:
		return fmt.Errorf("%q is not a merge method", method)
	}
	g.Run("push", "--quiet", "origin", "HEAD:refs/heads/"+trunk)
	if pull.HeadRepository == Repository {
		g.Run("push", "--quiet", "origin", ":"+pull.HeadBranch)
	}
	pull.MergedAs, pull.MergedAt = g.Run("rev-parse", "HEAD"), time.Now()
	s.SetPull(pull)
	return g.Err
}

// UpdateWithRebase presses "Update with rebase", which copies no note.
func (s *Server) UpdateWithRebase(number int) error {
	pull := s.Pull(number)
	g := forgetest.Clone(s.root, s.Dir(Repository), pull.HeadBranch)
	g.Run("rebase", "origin/"+pull.BaseBranch)
	if g.Run("push", "--quiet", "--force", "origin", "HEAD"); g.Err != nil {
		return g.Err
	}
	_, err := s.Sync(pull)
	return err
}
