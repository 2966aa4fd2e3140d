package git

import (
	"context"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// BranchStamp returns a number that changes whenever a local branch or a work tree's
// HEAD does. It starts no process.
func (r *Repo) BranchStamp() uint64 {
	sum := fnv.New64a()
	add := func(path string) {
		content, _ := os.ReadFile(path) // each way of storing refs lacks some of the files
		_, _ = sum.Write(content)
	}
	_ = filepath.WalkDir(filepath.Join(r.CommonDir, "refs", "heads"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			add(path)
		}
		return nil
	})
	if info, err := os.Stat(filepath.Join(r.CommonDir, "packed-refs")); err == nil {
		_, _ = fmt.Fprint(sum, info.Size(), info.ModTime().UnixNano())
	}
	add(filepath.Join(r.CommonDir, "reftable", "tables.list"))
	for _, tree := range r.WorkTrees() {
		add(filepath.Join(tree.GitDir, "HEAD"))
		if tree.GitDir != r.CommonDir {
			add(filepath.Join(tree.GitDir, "reftable", "tables.list"))
		}
	}
	return sum.Sum64()
}

// CommitsBetween is [Repo.Commits] for the history of tips, less that of the bases.
// There may be any number of either, and missing ones are ignored.
func (r *Repo) CommitsBetween(ctx context.Context, bases, tips []string, args ...string) ([]Commit, error) {
	if len(tips) == 0 {
		return nil, nil
	}
	input := append([]string{}, tips...)
	for _, base := range bases {
		input = append(input, "^"+base)
	}
	return r.listCommits(ctx, input, append([]string{"--ignore-missing", "--stdin"}, args...)...)
}

// A RefMove is an entry in the reflog of any branch.
type RefMove struct {
	Commit  string
	Email   string // of who moved it
	Message string
}

// RefMoves returns the latest moves of HEAD and of local and remote-tracking branches.
func (r *Repo) RefMoves(ctx context.Context, limit int) ([]RefMove, error) {
	out, err := r.Run(ctx, "log", "--walk-reflogs", "--ignore-missing", "--no-show-signature", "--format=%H%x00%ge%x00%gs",
		"--max-count="+strconv.Itoa(limit), "--branches", "--remotes", "HEAD", "--")
	var moves []RefMove
	for line := range strings.Lines(string(out)) {
		if f := strings.Split(strings.TrimSuffix(line, "\n"), "\x00"); len(f) == 3 {
			moves = append(moves, RefMove{f[0], f[1], f[2]})
		}
	}
	return moves, err
}

// OnDefaultBranch returns a file as it was last fetched on a remote's default branch,
// and the branch's name. That is "" if the file is not on this machine.
func (r *Repo) OnDefaultBranch(ctx context.Context, remote, path string, limit int64) (branch string, file Object) {
	if !r.MayHaveRefs("refs/remotes/" + remote) {
		return "", Object{}
	}
	offline := Repo{Location: r.Location}
	offline.Env = append(slices.Clip(r.Env), "GIT_ALLOW_PROTOCOL=none") // a partial clone would fetch
	objects, err := offline.Objects(ctx)
	if err != nil {
		return "", Object{}
	}
	defer objects.Close()
	// Only a clone is sure to know the remote's HEAD.
	for _, name := range []string{"/HEAD", "/main", "/master"} {
		if tip, err := objects.Get("refs/remotes/"+remote+name, 0); err == nil {
			if file, _ = objects.Get(tip.ID+":"+path, limit); file.Type == "blob" {
				return remote + name, file
			}
			break
		}
	}
	return "", Object{}
}
