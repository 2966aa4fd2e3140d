package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-ctx/ctx/internal/system/environ"
)

// This file answers a hook's first questions from git's own files, because a
// process costs as much as all the rest of an idle hook. Where the layout is not
// the plain one, git is asked.

// OpenInHook is [Open] for a hook, which git starts at the root of the work tree.
func OpenInHook(ctx context.Context, dir string, env []string) (*Repo, error) {
	root, err := filepath.EvalSymlinks(dir)
	if err != nil || environ.Get(env, "GIT_COMMON_DIR") != "" {
		return Open(ctx, dir, env)
	}
	gitDir := filepath.Join(root, ".git")
	if target, isLink := strings.CutPrefix(readLine(gitDir), "gitdir: "); isLink {
		gitDir = resolveFrom(root, target)
	}
	agrees := func(variable, want string) bool {
		value := environ.Get(env, variable)
		return value == "" || resolveFrom(root, value) == want
	}
	info, err := os.Lstat(gitDir)
	if err != nil || !info.IsDir() || !agrees("GIT_DIR", gitDir) || !agrees("GIT_WORK_TREE", root) {
		return Open(ctx, dir, env)
	}
	commonDir := gitDir
	if target := readLine(filepath.Join(gitDir, "commondir")); target != "" {
		commonDir = resolveFrom(gitDir, target)
	}
	return &Repo{Location: Location{WorkTree: root, GitDir: gitDir, CommonDir: commonDir, Env: env}}, nil
}

// Head returns the id of the current commit, or "" before the first one.
func (r *Repo) Head(ctx context.Context) (string, error) {
	id := readLine(filepath.Join(r.GitDir, "HEAD"))
	if branch, symbolic := strings.CutPrefix(id, "ref: refs/heads/"); symbolic {
		id = readLine(filepath.Join(r.CommonDir, "refs", "heads", filepath.FromSlash(branch)))
	}
	if IsID(id) {
		return id, nil
	}
	id, err := r.Line(ctx, "rev-parse", "--quiet", "--verify", "HEAD")
	if ExitCode(err) == 1 {
		return "", nil
	}
	return id, err
}

// WorkTrees returns all the work trees of the repository, this one first.
func (r *Repo) WorkTrees() []*Repo {
	var trees []*Repo
	add := func(root, gitDir string) {
		if gitDir != r.GitDir {
			trees = append(trees, &Repo{Location: Location{root, gitDir, r.CommonDir, WithoutRepository(r.Env)}})
		}
	}
	if r.WorkTree != "" {
		trees = append(trees, r)
	}
	if filepath.Base(r.CommonDir) == ".git" {
		add(filepath.Dir(r.CommonDir), r.CommonDir)
	}
	linked, _ := os.ReadDir(filepath.Join(r.CommonDir, "worktrees")) // most repositories have none
	for _, entry := range linked {
		gitDir := filepath.Join(r.CommonDir, "worktrees", entry.Name())
		if link := readLine(filepath.Join(gitDir, "gitdir")); link != "" {
			add(filepath.Dir(resolveFrom(gitDir, link)), gitDir)
		}
	}
	return trees
}

// Has reports whether the work tree's git directory holds a file or folder, such
// as MERGE_HEAD.
func (r *Repo) Has(name string) bool {
	_, err := os.Lstat(filepath.Join(r.GitDir, name))
	return err == nil
}

// IndexPath returns the index file in use, which in a hook is the one being committed.
func (r *Repo) IndexPath() string {
	if path := r.Getenv("GIT_INDEX_FILE"); path != "" {
		return resolveFrom(r.WorkTree, path)
	}
	return filepath.Join(r.GitDir, "index")
}

// readLine returns the content of a file of one line, or "" if it cannot be read.
func readLine(path string) string {
	content, _ := os.ReadFile(path)
	return strings.TrimRight(string(content), "\r\n")
}

func resolveFrom(dir, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return filepath.Clean(path)
}

// WorkTreeRoots returns the folders of [Repo.WorkTrees].
func (r *Repo) WorkTreeRoots() []string {
	var roots []string
	for _, tree := range r.WorkTrees() {
		roots = append(roots, tree.WorkTree)
	}
	return roots
}
