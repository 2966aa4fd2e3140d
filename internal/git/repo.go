// Package git is the only package that starts git. Its functions take many
// items at once, so the number of processes does not grow with commits or files.
package git

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/git-ctx/ctx/internal/system/environ"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// ErrNotRepository means that a directory is in no git repository.
var ErrNotRepository = errors.New("not in a git repository")

// A Location says where a repository is. Its paths are absolute.
type Location struct {
	WorkTree  string   // empty in a bare repository
	GitDir    string   // this work tree's own
	CommonDir string   // shared by all work trees
	Env       []string // git's whole environment
}

// A Repo runs git in one repository, from the root of its work tree. The zero
// Location, with only Env set, runs git in the current directory.
type Repo struct {
	Location
	// Prefix is the path from the root to the directory that Open was given:
	// empty, or with a final slash.
	Prefix string
	// PlainObjects is set if [Config.PlainObjects] is known to hold, which saves asking git again.
	PlainObjects bool
}

// In runs git in a directory, which need not be in a repository.
func In(dir string, env []string) *Repo { return &Repo{Location: Location{WorkTree: dir, Env: env}} }

// Open finds the repository that holds dir.
func Open(ctx context.Context, dir string, env []string) (*Repo, error) {
	out, err := In(dir, env).Run(ctx, "rev-parse", "--path-format=absolute",
		"--git-dir", "--git-common-dir", "--is-inside-work-tree", "--show-prefix", "--show-toplevel")
	// Without a work tree git fails at the last option, having answered the others.
	fields := strings.Split(string(out), "\n")
	if len(fields) < 4 {
		if failure, ok := errors.AsType[*Error](err); ok && strings.Contains(failure.Stderr, "not a git repository") {
			return nil, hint.Wrap(ErrNotRepository, "go to a repository, or name one with -C")
		}
		return nil, fmt.Errorf("cannot open the repository: %w", err)
	}
	repo := &Repo{Location: Location{GitDir: filepath.Clean(fields[0]), CommonDir: filepath.Clean(fields[1]), Env: env}}
	if err == nil {
		repo.WorkTree = filepath.Clean(fields[4])
	}
	if fields[2] == "true" {
		repo.Prefix = fields[3]
	}
	// These may be relative to dir, and git will now run from the root.
	if environ.Get(env, "GIT_DIR") != "" {
		repo.Env = append(environ.Without(env, "GIT_DIR", "GIT_WORK_TREE"), "GIT_DIR="+repo.GitDir)
		if repo.WorkTree != "" {
			repo.Env = append(repo.Env, "GIT_WORK_TREE="+repo.WorkTree)
		}
	}
	return repo, nil
}

// StatePath returns a path in the folder where ctx keeps this repository's state.
func (l Location) StatePath(elements ...string) string {
	return filepath.Join(append([]string{l.CommonDir, "ctx"}, elements...)...)
}

// Getenv returns a variable of the repository's environment.
func (l Location) Getenv(name string) string { return environ.Get(l.Env, name) }

// WithoutRepository returns env without the variables that tie git to one
// repository, for work in another. They are those of
// `git rev-parse --local-env-vars`, less the ones that carry settings.
func WithoutRepository(env []string) []string {
	return environ.Without(env,
		"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_CONFIG", "GIT_OBJECT_DIRECTORY", "GIT_DIR", "GIT_WORK_TREE",
		"GIT_IMPLICIT_WORK_TREE", "GIT_GRAFT_FILE", "GIT_INDEX_FILE", "GIT_NO_REPLACE_OBJECTS",
		"GIT_REPLACE_REF_BASE", "GIT_PREFIX", "GIT_INTERNAL_SUPER_PREFIX", "GIT_SHALLOW_FILE", "GIT_COMMON_DIR")
}
