package git

import (
	"bufio"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/provenance"
)

// A Change is what a commit does to one file.
type Change = provenance.Change

// The reasons for which a [Change] has no lines.
const (
	SkippedBinary    = "binary or very large file"
	SkippedSubmodule = "submodule"
)

// MaxTextSize is the size in bytes of the largest file that is read as text.
const MaxTextSize = 4 << 20

// Changes hands yield what each commit changes, in the order given and from one
// process. Commits are full ids; those that the repository lacks are left out.
// A merge changes only the lines that differ from every parent, and its Old is
// the first parent's version.
//
// Paths, if given, are the files or folders to look at, from the root. A rename
// is seen only when both of its names are among them.
func (r *Repo) Changes(ctx context.Context, commits, paths []string, yield func(commit string, changes []Change) error) error {
	if len(commits) == 0 {
		return nil
	}
	if i := slices.IndexFunc(commits, func(id string) bool { return !IsID(id) }); i >= 0 {
		return fmt.Errorf("%q is not a full commit id", commits[i])
	}
	command := r.diffTree(ctx, paths, "--stdin", "--always", "--root", "-c", "--combined-all-paths")
	return command.InputLines(commits).Stream(func(out *bufio.Reader) error {
		return readCommitChanges(out, yield)
	})
}

// CommitChanges is [Repo.Changes] for all the files of one commit.
func (r *Repo) CommitChanges(ctx context.Context, commit string) (changes []Change, err error) {
	err = r.Changes(ctx, []string{commit}, nil, func(_ string, all []Change) error {
		changes = all
		return nil
	})
	return changes, err
}

// Diff returns the net changes from base to head, within paths if any are given.
// An empty base stands for the empty tree.
func (r *Repo) Diff(ctx context.Context, base, head string, paths ...string) ([]Change, error) {
	base, err := r.orEmptyTree(ctx, base)
	if err != nil {
		return nil, err
	}
	return collectChanges(r.diffTree(ctx, paths, "--end-of-options", base, head))
}

// StagedChanges returns the changes from base to the index, which in a hook is
// the one being committed. An empty base stands for the empty tree.
func (r *Repo) StagedChanges(ctx context.Context, base string) ([]Change, error) {
	base, err := r.orEmptyTree(ctx, base)
	if err != nil {
		return nil, err
	}
	return collectChanges(r.diff(ctx, nil, "diff-index", "--cached", "--ita-invisible-in-index", "--end-of-options", base, "--"))
}

// ChangedPaths is [Repo.Diff] for the names alone, which costs the same whatever
// the files hold. An empty head stands for the index.
func (r *Repo) ChangedPaths(ctx context.Context, base, head string) ([]string, error) {
	args := []string{"diff-tree", "-r", "--name-only", "-z", "--end-of-options", base, head, "--"}
	if head == "" {
		args = []string{"diff-index", "--cached", "--name-only", "-z", "--end-of-options", base, "--"}
	}
	out, err := r.Run(ctx, args...)
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 }), err
}

// IsID reports whether text is a full object id.
func IsID(text string) bool { return (len(text) == 40 || len(text) == 64) && isHex([]byte(text)) }

func (r *Repo) orEmptyTree(ctx context.Context, base string) (string, error) {
	if base != "" {
		return base, nil
	}
	return r.Line(ctx, "hash-object", "-t", "tree", "--stdin")
}

// diffTree runs git away from the work tree and the index, so that attributes
// such as "-diff", which differ from checkout to checkout, do not change what a
// commit means. It also saves reading a large index.
func (r *Repo) diffTree(ctx context.Context, paths []string, args ...string) *Command {
	away := []string{"-C", r.GitDir, "--git-dir=.", "--work-tree=."}
	return r.diff(ctx, away, "diff-tree", slices.Concat(args, []string{"--"}, paths)...).
		Env("GIT_INDEX_FILE=" + filepath.Join(r.GitDir, "no-index"))
}

// diff asks for so much context that each patch holds both versions of its file
// whole, and overrides every setting that git's plumbing would heed.
func (r *Repo) diff(ctx context.Context, global []string, subcommand string, args ...string) *Command {
	settings := []string{
		"-c", fmt.Sprint("core.bigFileThreshold=", MaxTextSize), "-c", "core.attributesFile=", "-c", "diff.suppressBlankEmpty=false",
	}
	format := []string{
		subcommand, "-r", "-M", "-l1000", "--raw", "--patch", "-z", "--full-index", "--no-abbrev", "--unified=100000000",
		"--indent-heuristic", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none",
	}
	return r.Command(ctx, slices.Concat(global, settings, format, args)...).Env(
		"GIT_DIFF_OPTS=", "GIT_LITERAL_PATHSPECS=1", "GIT_GLOB_PATHSPECS=0", "GIT_NOGLOB_PATHSPECS=0", "GIT_ICASE_PATHSPECS=0")
}

func collectChanges(command *Command) (changes []Change, err error) {
	err = command.Stream(func(out *bufio.Reader) error {
		changes, err = readChanges(out)
		return err
	})
	return changes, err
}
