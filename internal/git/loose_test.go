package git_test

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

func TestLooseObjectsReadAsGitReadsThem(t *testing.T) {
	repo := testrepo.New(t)
	repo.Write("a.txt", "text\n")
	commit, blob := repo.CommitAll("First"), repo.Git("rev-parse", "HEAD:a.txt")
	objects, err := repo.Objects(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer objects.Close()
	for _, name := range []string{commit, blob, repo.Git("rev-parse", "HEAD^{tree}"), "refs/heads/main"} {
		want, err := objects.Get(name, 1<<20)
		if got, found := repo.Loose().Get(name, 1<<20); err != nil || !found || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v, %v", name, got, want, err)
		}
	}
	if _, found := repo.Loose().Get(blob, 2); found {
		t.Error("read an object over the limit")
	}
	path := filepath.Join(repo.CommonDir, "objects", blob[:2], blob[2:])
	content, err := os.ReadFile(path)
	if err != nil || os.Remove(path) != nil {
		t.Fatal(err)
	}
	content[len(content)-1]++
	testrepo.WriteFile(t, path, string(content))
	if _, found := repo.Loose().Get(blob, 1<<20); found {
		t.Error("read an object with a bad checksum")
	}
}

func TestSettingsForObjectsLeaveWritingToGit(t *testing.T) {
	for name, c := range map[string]struct {
		set      func(*testrepo.Repo)
		writable bool
	}{
		"none":         {func(*testrepo.Repo) {}, true},
		"only a word":  {func(r *testrepo.Repo) { r.Git("config", "alias.fsync", "status") }, true},
		"shared":       {func(r *testrepo.Repo) { r.Git("config", "core.sharedRepository", "group") }, false},
		"global":       {func(r *testrepo.Repo) { r.Git("config", "--global", "core.fsync", "all") }, false},
		"command line": {func(r *testrepo.Repo) { r.Env = append(r.Env, "GIT_CONFIG_PARAMETERS='core.fsync=all'") }, false},
		"included": {func(r *testrepo.Repo) {
			r.Write(".git/more", "[core]\nfsync = all\n")
			r.Git("config", "include.path", "more")
		}, false},
	} {
		repo := testrepo.New(t)
		if c.set(repo); repo.Loose().Writable(t.Context()) != c.writable {
			t.Errorf("%s: want writable = %t", name, c.writable)
		}
	}
}

func TestRefsAreRuledOutOnlyWhereThereAreNone(t *testing.T) {
	const folder = "refs/notes/remotes/"
	repo := testrepo.New(t)
	repo.CommitAll("First")
	if repo.MayHaveRefs(folder) {
		t.Error("a new repository may have fetched notes")
	}
	repo.Git("update-ref", folder+"origin/ctx", "HEAD")
	loose := repo.MayHaveRefs(folder)
	repo.Git("pack-refs", "--all")
	if err := os.RemoveAll(filepath.Join(repo.CommonDir, folder)); err != nil || !loose || !repo.MayHaveRefs(folder) {
		t.Errorf("a loose or packed ref was ruled out: %v", err)
	}
}
