// Package testrepo makes real git repositories for tests, each with a scratch
// home and an environment built from nothing.
package testrepo

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/system/environ"
)

// Gitconfig is the scratch user's settings. Maintenance is off because it would
// outlive the test.
const Gitconfig = `[user]
	name = Dev
	email = dev@example.com
[init]
	defaultBranch = main
[gc]
	auto = 0
[maintenance]
	auto = false
[advice]
	detachedHead = false
`

// A Repo is a scratch repository. Its methods end the test on any error.
type Repo struct {
	*git.Repo
	Home string
	t    testing.TB
}

// New returns an empty repository in the folder "repo" of a new home. The
// options go to git init.
func New(t testing.TB, options ...string) *Repo {
	t.Helper()
	home, env := NewHome(t)
	return create(t, home, env, "repo", append([]string{"init"}, options...)...)
}

// NewHome returns a scratch home, and an environment that knows only it.
func NewHome(t testing.TB) (home string, env []string) {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	WriteFile(t, filepath.Join(home, ".gitconfig"), Gitconfig)
	return home, environ.Isolated(home, os.Getenv("PATH"))
}

// Clone returns a clone that belongs to another user. The options go to git clone.
func (r *Repo) Clone(options ...string) *Repo {
	r.t.Helper()
	home, env := NewHome(r.t)
	return create(r.t, home, env, "repo", slices.Concat([]string{"clone"}, options, []string{r.CommonDir})...)
}

// AddWorktree returns a linked work tree, on a new branch of the same name.
func (r *Repo) AddWorktree(name string) *Repo {
	r.t.Helper()
	return create(r.t, r.Home, r.Env, name, "-C", r.CommonDir, "worktree", "add")
}

func create(t testing.TB, home string, env []string, name string, args ...string) *Repo {
	t.Helper()
	dir := filepath.Join(home, name)
	outside := &git.Repo{Location: git.Location{WorkTree: home, Env: env}}
	if _, err := outside.Run(t.Context(), append(args, dir)...); err != nil {
		t.Fatal(err)
	}
	repo, err := git.Open(t.Context(), dir, env)
	if err != nil {
		t.Fatal(err)
	}
	return &Repo{Repo: repo, Home: home, t: t}
}

// Git runs git, and returns its output without the final newline.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	out, err := r.Line(r.t.Context(), args...)
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return out
}

// Path returns the absolute path of a file in the work tree.
func (r *Repo) Path(name string) string { return filepath.Join(r.WorkTree, name) }

// Write writes a file in the work tree.
func (r *Repo) Write(name, content string) {
	r.t.Helper()
	WriteFile(r.t, r.Path(name), content)
}

// CommitAll commits the whole work tree, and returns the commit's id.
func (r *Repo) CommitAll(message string) string {
	r.t.Helper()
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message", message)
	return r.Git("rev-parse", "HEAD")
}

// WriteFile writes a file, and makes the folders above it.
func WriteFile(t testing.TB, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}
