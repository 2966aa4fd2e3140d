package git_test

import (
	"bufio"
	"errors"
	"io"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

func TestOpenFindsEachKindOfRepository(t *testing.T) {
	repo := testrepo.New(t)
	repo.Write("sub dir/a", "a\n")
	repo.CommitAll("first")
	linked, bare := repo.AddWorktree("linked"), repo.Clone("--bare")
	for name, c := range map[string]struct{ dir, variable, workTree, commonDir, prefix string }{
		"subfolder":        {repo.Path("sub dir"), "A=", repo.WorkTree, repo.Path(".git"), "sub dir/"},
		"linked work tree": {linked.WorkTree, "A=", filepath.Join(repo.Home, "linked"), repo.Path(".git"), ""},
		"bare":             {bare.GitDir, "A=", "", filepath.Join(bare.Home, "repo"), ""},
		"relative GIT_DIR": {repo.WorkTree, "GIT_DIR=.git", repo.WorkTree, repo.Path(".git"), ""},
	} {
		got, err := git.Open(t.Context(), c.dir, append(slices.Clone(repo.Env), c.variable))
		if err != nil || got.WorkTree != c.workTree || got.CommonDir != c.commonDir || got.Prefix != c.prefix {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
	if _, err := git.Open(t.Context(), repo.Home, repo.Env); !errors.Is(err, git.ErrNotRepository) {
		t.Errorf("outside a repository: %v", err)
	}
}

func TestAFailureNamesTheCommandAndCauseButNoArguments(t *testing.T) {
	repo := testrepo.New(t)
	command := repo.Command(t.Context(), "-c", "a.b=secret", "cat-file", "-t", "nothing")
	err := command.Stream(func(out *bufio.Reader) error {
		_, _ = io.Copy(io.Discard, out)
		return nil
	})
	if git.ExitCode(err) != 128 || err.Error() != "git cat-file: Not a valid object name nothing" {
		t.Errorf("got %d, %v", git.ExitCode(err), err)
	}
}

func TestObjectsGoesOnAfterMissingAndOversizeOnes(t *testing.T) {
	repo := testrepo.New(t)
	repo.Write("small", "abc")
	repo.Write("large", strings.Repeat("x", 1<<20))
	repo.CommitAll("first")
	objects, err := repo.Objects(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer objects.Close()
	for _, name := range []string{"HEAD:no such", "HEAD:a b c", "HEAD:small\nHEAD:small"} {
		if _, err := objects.Get(name, 10); !errors.Is(err, git.ErrMissing) {
			t.Errorf("%q: %v", name, err)
		}
	}
	if large, err := objects.Get("HEAD:large", 10); err != nil || large.Data != nil || large.Size != 1<<20 {
		t.Errorf("large: %d bytes of %d, %v", len(large.Data), large.Size, err)
	}
	if small, err := objects.Get("HEAD:small", 10); err != nil || string(small.Data) != "abc" {
		t.Errorf("small: %+v, %v", small, err)
	}
}

func TestLinesAreWholeWhereverTheObjectIsKept(t *testing.T) {
	repo := testrepo.New(t)
	want := []string{"first\n", strings.Repeat("long", 1<<19) + "\n", "\n", "no newline"}
	repo.Write("text", strings.Join(want, ""))
	repo.Write("empty", "")
	repo.CommitAll("first")
	for _, kept := range []string{"loose", "packed"} {
		objects, err := repo.Objects(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		visit := func(_ int64, lines iter.Seq[string]) { got = slices.AppendSeq(got, lines) }
		_, oversizeErr := objects.Lines("HEAD:text", 10, visit)
		_, emptyErr := objects.Lines("HEAD:empty", 10, visit)
		_, err = objects.Lines("HEAD:text", 4<<20, visit)
		if err = errors.Join(oversizeErr, emptyErr, err, objects.Close()); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: %d lines, %v", kept, len(got), err)
		}
		repo.Git("repack", "-adq")
	}
}

func TestCommitsAndRevisions(t *testing.T) {
	repo := testrepo.New(t, "--object-format=sha256")
	first := repo.CommitAll("first")
	second := repo.CommitAll("Squash\n\n    Agent-Session: a\n\nagent-session: b\nAgent-Session: a")
	commits, err := repo.CommitsByID(t.Context(), []string{first, strings.Repeat("1", 64), second})
	if err != nil || len(commits) != 2 {
		t.Fatalf("got %+v, %v", commits, err)
	}
	if c := commits[1]; c.Subject() != "Squash" || c.Parents[0] != first || c.Author.Name != "Dev" || !slices.Equal(c.Sessions(), []string{"a", "b"}) {
		t.Errorf("got %+v", c)
	}
	for revision, want := range map[string]string{"HEAD~": first, ":/first": first, "--all": "", "^HEAD": "", "HEAD^{tree}": "", "nope": ""} {
		got, err := repo.ResolveCommit(t.Context(), revision)
		if _, unknown := errors.AsType[*git.UnknownRevisionError](err); got != want || unknown != (want == "") {
			t.Errorf("%s: got %q, %v", revision, got, err)
		}
	}
}
