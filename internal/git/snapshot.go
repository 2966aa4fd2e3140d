package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/system/disk"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// A Snapshot has uncommitted work as trees, in a temporary folder. The repository gains nothing.
type Snapshot struct {
	Index string // the tree of the index
	Tip   string // the same, or the tree of the work tree's tracked files

	scratch *Repo // never handed out, since a ref must not name its objects
	dir     string
}

// Snapshot reads the index, and unless staged is set the work tree too. The caller must close it.
func (r *Repo) Snapshot(ctx context.Context, staged bool) (*Snapshot, error) {
	if r.WorkTree == "" {
		return nil, hint.Wrap(errors.New("there is no work tree here"), "give a range, BASE..HEAD")
	}
	dir, err := os.MkdirTemp("", "ctx-snapshot")
	if err != nil {
		return nil, err
	}
	s := &Snapshot{scratch: &Repo{Location: r.Location}, dir: dir}
	s.scratch.Env = slices.Concat(r.Env, []string{"GIT_OBJECT_DIRECTORY=" + dir})
	if err := s.take(ctx, r, staged); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Snapshot) take(ctx context.Context, r *Repo, staged bool) error {
	objects, err := r.Line(ctx, "rev-parse", "--git-path", "objects")
	if err != nil {
		return err
	}
	if !filepath.IsAbs(objects) {
		objects = filepath.Join(r.WorkTree, objects)
	}
	info, index := filepath.Join(s.dir, "info"), filepath.Join(s.dir, "index")
	if err := errors.Join(os.Mkdir(info, 0o700), os.WriteFile(filepath.Join(info, "alternates"), []byte(objects+"\n"), 0o600), copyIndex(r.IndexPath(), index)); err != nil {
		return err
	}
	run := func(args ...string) (string, error) {
		settings := []string{"-c", "core.splitIndex=false", "-c", "core.safecrlf=false", "-c", "core.hooksPath=" + s.dir}
		out, err := s.scratch.Command(ctx, append(settings, args...)...).Env("GIT_INDEX_FILE=" + index).Output()
		return strings.TrimSpace(string(out)), err
	}
	if s.Index, err = run("write-tree"); err != nil {
		if unmerged, _ := run("ls-files", "--unmerged"); unmerged != "" {
			return hint.Wrap(errors.New("the index has unresolved conflicts"), "git diff shows them")
		}
		return err
	}
	if s.Tip = s.Index; staged {
		return nil
	}
	if _, err = run("add", "--update"); err == nil {
		s.Tip, err = run("write-tree")
	}
	return err
}

// copyIndex keeps the time too, by which git knows which entries it may trust.
func copyIndex(from, to string) error {
	modified := disk.Modified(from)
	content, err := os.ReadFile(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, content, 0o600), os.Chtimes(to, modified, modified))
}

// Diff is [Repo.Diff] for trees that may be the snapshot's.
func (s *Snapshot) Diff(ctx context.Context, base, head string, paths ...string) ([]Change, error) {
	return s.scratch.Diff(ctx, base, head, paths...)
}

// Patches is [Repo.Patches] for the same.
func (s *Snapshot) Patches(ctx context.Context, base, head string, paths ...string) ([]Patch, error) {
	return s.scratch.Patches(ctx, base, head, paths...)
}

// Close removes the trees.
func (s *Snapshot) Close() { _ = os.RemoveAll(s.dir) } // it is the system's to clear otherwise
