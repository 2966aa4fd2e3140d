package archive

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/redact"
	"github.com/git-ctx/ctx/internal/redact/withhold"
	"github.com/git-ctx/ctx/internal/store/notes"
)

// A project is what one repository asks of the sessions that worked in it.
type project struct {
	config.Config
	root      string          // empty for the user's own settings
	paths     *withhold.Paths // nil for those too
	forgotten ledger
}

// projects reads each repository once. It is safe for concurrent use.
type projects struct {
	archive *Archive
	roots   sync.Map // folder to work tree
	loaded  sync.Map // work tree to func() (*project, error)
}

// rootOf returns the work tree that a path is in, or "". The path may be gone.
func (all *projects) rootOf(path string) string {
	if root, known := all.roots.Load(path); known {
		return root.(string)
	}
	root := path
	if _, err := os.Lstat(filepath.Join(path, ".git")); err != nil || !filepath.IsAbs(path) {
		if root = ""; filepath.Dir(path) != path {
			root = all.rootOf(filepath.Dir(path))
		}
	}
	all.roots.Store(path, root)
	return root
}

// rootsOf returns the work trees that some paths are in.
func (all *projects) rootsOf(paths []string) (roots []string) {
	for _, path := range paths {
		if root := all.rootOf(filepath.FromSlash(path)); root != "" && !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	return roots
}

// of returns the projects that a session worked in, or else the user's settings.
func (all *projects) of(ctx context.Context, o outline) (policy, error) {
	if roots := all.rootsOf(all.archive.dirsOf(o)); len(roots) > 0 {
		return all.at(ctx, roots...)
	}
	return all.at(ctx, "")
}

func (all *projects) at(ctx context.Context, roots ...string) (found policy, _ error) {
	for _, root := range roots {
		load, _ := all.loaded.LoadOrStore(root, sync.OnceValues(func() (*project, error) { return all.load(ctx, root) }))
		p, err := load.(func() (*project, error))()
		if err != nil {
			return nil, fmt.Errorf("reading the settings of %s: %w", filepath.Clean(root), err)
		}
		found = append(found, p)
	}
	return found, nil
}

func (all *projects) load(ctx context.Context, root string) (*project, error) {
	p := &project{root: root, forgotten: ledger{}}
	env := git.WithoutRepository(all.archive.env)
	repo, err := (*git.Repo)(nil), git.ErrNotRepository
	if root != "" {
		repo, err = git.Open(ctx, root, env)
	}
	if errors.Is(err, git.ErrNotRepository) {
		p.Config, err = config.Load(ctx, &git.Repo{Location: git.Location{WorkTree: all.archive.dir, Env: env}})
		return p, err
	} else if err != nil {
		return nil, err
	}
	if p.Config, err = config.Load(ctx, repo); err != nil || p.Policy.Broken != nil {
		return nil, errors.Join(err, p.Policy.Broken)
	}
	p.paths = withhold.Open(repo, p.Git)
	p.paths.ForArchive = true
	tombstones, err := notes.In(repo).Tombstones(ctx)
	p.forgotten.bury(tombstones)
	return p, err
}

// A policy is the projects of one session. The strictest of their settings holds.
type policy []*project

// redactor returns one that knows the projects' patterns, names and .env files.
func (all policy) redactor(home string) (*redact.Redactor, error) {
	options := redact.Options{Home: home}
	for _, p := range all {
		options.Patterns, options.Names = append(options.Patterns, p.RedactPatterns...), append(options.Names, p.RedactNames...)
	}
	redactor, err := redact.New(options)
	if err != nil {
		return nil, err
	}
	for _, p := range all {
		redactor.LearnFolder(p.root)
	}
	return redactor, nil
}

// digest changes whenever copies have to be sifted again.
func (all policy) digest() string {
	var settings []string
	for _, p := range all {
		settings = slices.Concat(settings, p.RedactPatterns, p.RedactNames, p.Exclude)
	}
	if len(settings) == 0 {
		return ""
	}
	return digest(fmt.Sprintf("%q", settings))
}

// cutoff returns the time before which text has expired, or zero.
func (all policy) cutoff(now time.Time) (cutoff time.Time) {
	for _, p := range all {
		if at := now.Add(-p.Retention); p.Retention > 0 && at.After(cutoff) {
			cutoff = at
		}
	}
	return cutoff
}
