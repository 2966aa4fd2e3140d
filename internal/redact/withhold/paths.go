// Package withhold decides whether a path's text may be kept, for notes, the
// archive, the audit and publishing.
//
// The rule is that ctx keeps no more of a file than its repository does. A file is
// secret if ctx.exclude names it, or if git stores it through a filter that hides
// its words. It is unshared if git does not store it at all. [Paths.Judge] says what
// that takes from a call.
package withhold

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/system/disk"
	"github.com/git-ctx/ctx/internal/system/environ"
)

// Paths judges those of one repository, given from its root. It starts git only
// for a path that the work tree's own files leave in doubt, and withholds the path if
// git fails. It is safe for concurrent use.
type Paths struct {
	// ForArchive spares files that are merely untracked, and those of repositories
	// within this one: a backfill needs the work that is still to be committed.
	ForArchive bool

	repo       *git.Repo
	config     git.Config
	exclude    Patterns
	ignoreCase bool
	links      *disk.Links
	filtered   func() bool

	mu        sync.Mutex
	folders   map[string]folder
	unshared  map[string]bool
	encrypted map[string]bool
}

// Open returns the judge of a repository with its settings. It does no I/O.
func Open(repo *git.Repo, config git.Config) *Paths {
	p := &Paths{
		repo: repo, config: config, links: &disk.Links{Root: repo.WorkTree},
		folders: map[string]folder{}, unshared: map[string]bool{}, encrypted: map[string]bool{},
	}
	p.ignoreCase, _ = git.ParseBool(config.Get("core.ignoreCase")) // git refuses a bad value
	for _, pattern := range config.All("ctx.exclude") {
		p.exclude = append(p.exclude, p.fold(pattern))
	}
	p.filtered = sync.OnceValue(p.mayHaveFilters)
	return p
}

// Committed names files that git is known to store, which spares asking it.
func (p *Paths) Committed(files ...string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, file := range files {
		p.unshared[file] = false
	}
}

// HasSecrets reports whether any path may be excluded or encrypted.
func (p *Paths) HasSecrets() bool { return len(p.exclude) > 0 || p.filtered() }

// Excluded reports whether ctx.exclude names a file, or where a link leads it.
// Such a file's name is kept out of the audit too.
func (p *Paths) Excluded(file string) bool {
	return len(p.exclude) > 0 && (p.exclude.Match(p.fold(file)) || p.exclude.Match(p.fold(p.follow(file))))
}

// Withholds reports whether the text of a file, or of all in a folder, may not be kept.
func (p *Paths) Withholds(ctx context.Context, name string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.findEncrypted(ctx, []string{name})
	p.findUnshared(ctx, []string{name})
	return p.isSecret(name) || p.unshared[name]
}

// isSecret also covers a folder whose every file is excluded.
func (p *Paths) isSecret(name string) bool {
	return p.encrypted[name] || p.Excluded(name) || p.Excluded(name+"/\x00")
}

// findUnshared settles the paths that are not known yet, with at most one process.
func (p *Paths) findUnshared(ctx context.Context, names []string) {
	doubtful := map[string][]string{} // by where they lead
	var asked []string
	for _, name := range names {
		if _, known := p.unshared[name]; known {
			continue
		}
		target := p.follow(name)
		if p.unshared[name] = p.mayBeUnshared(target); p.unshared[name] {
			asked, doubtful[p.fold(target)] = append(asked, target), append(doubtful[p.fold(target)], name)
		}
	}
	tracked, _ := p.repo.Tracked(ctx, asked, p.ignoreCase)
	for _, file := range tracked {
		for ; file != "."; file = path.Dir(file) {
			for _, name := range doubtful[p.fold(file)] {
				p.unshared[name] = false
			}
		}
	}
}

// mayBeUnshared is false for a file that is gone and not ignored, such as an attempt
// that the agent deleted again.
func (p *Paths) mayBeUnshared(name string) bool {
	const longestPath = 1024
	if len(name) > longestPath || strings.Contains(name, "\x00") {
		return false
	}
	// A repository of settings in the home folder ignores all the rest.
	if p.repo.WorkTree == "" || p.ForArchive && p.repo.WorkTree == environ.Home(p.repo.Env) {
		return !p.ForArchive
	}
	info := p.stat(name)
	if info != nil && !info.IsDir() && !p.ForArchive {
		return true
	}
	return p.ignored(name, info != nil && info.IsDir()) && !p.folder(path.Dir(name)).foreign
}

func (p *Paths) follow(name string) string {
	if p.repo.WorkTree != "" {
		if target, isLinked := p.links.Follow(name); isLinked {
			return target
		}
	}
	return name
}

// expand adds the files that the shell would find for each pattern among the names.
func (p *Paths) expand(names []string) []string {
	const maxStars, maxMatches = 2, 200 // these bound the folders that are read, and the paths that git is given
	all := slices.Clone(names)
	for _, name := range names {
		if p.repo.WorkTree == "" || !strings.ContainsAny(name, "*?") || strings.Count(name, "*") > maxStars {
			continue
		}
		matches, _ := fs.Glob(os.DirFS(p.repo.WorkTree), name) // the shell would not expand a bad pattern either
		if !strings.HasPrefix(path.Base(name), ".") {
			matches = slices.DeleteFunc(matches, func(match string) bool { return strings.HasPrefix(path.Base(match), ".") })
		}
		all = append(all, matches[:min(len(matches), maxMatches)]...)
	}
	return all
}

func (p *Paths) fold(text string) string {
	if p.ignoreCase {
		return strings.ToLower(text)
	}
	return text
}

func (p *Paths) onDisk(name string) string {
	return filepath.Join(p.repo.WorkTree, filepath.FromSlash(name))
}

// stat returns nil for what is not there.
func (p *Paths) stat(name string) fs.FileInfo {
	info, err := os.Stat(p.onDisk(name))
	if err != nil || p.repo.WorkTree == "" {
		return nil
	}
	return info
}
