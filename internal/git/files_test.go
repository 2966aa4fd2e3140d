package git_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

func TestFilesAgreeWithGit(t *testing.T) {
	main := testrepo.New(t)
	if head, err := main.Head(t.Context()); head != "" || err != nil {
		t.Errorf("before the first commit: %q, %v", head, err)
	}
	main.Write("sub/a", "a\n")
	main.CommitAll("first")
	side := main.AddWorktree("side")
	for _, repo := range []*testrepo.Repo{main, side} {
		for _, dir := range []string{repo.WorkTree, repo.Path("sub")} {
			opened, err := git.OpenInHook(t.Context(), dir, repo.Env)
			if err != nil || !reflect.DeepEqual(opened.Location, repo.Location) {
				t.Fatalf("in %s: %+v, %v", dir, opened, err)
			}
		}
		for _, args := range [][]string{{"commit", "--allow-empty", "--message", "x"}, {"pack-refs", "--all"}, {"switch", "--detach"}} {
			repo.Git(args...)
			if head, err := repo.Head(t.Context()); head != repo.Git("rev-parse", "HEAD") || err != nil {
				t.Errorf("after git %s: %q, %v", args[0], head, err)
			}
		}
	}
	var roots []string
	for _, tree := range side.WorkTrees() {
		roots = append(roots, tree.WorkTree)
	}
	if !slices.Equal(roots, []string{side.WorkTree, main.WorkTree}) {
		t.Errorf("work trees %q", roots)
	}
}

func TestReflogReadsOnlyItsEnd(t *testing.T) {
	repo := testrepo.New(t)
	for range 4 {
		repo.CommitAll(strings.Repeat("long: ", 400))
	}
	previous := repo.CommitAll("short")
	repo.Git("commit", "--amend", "--allow-empty", "--message", "amended")
	entries, err := repo.Reflog(t.Context(), 2)
	if err != nil || len(entries) != 2 {
		t.Fatalf("%v, %v", entries, err)
	}
	if entries[0].Commit != previous || entries[0].Action != "commit" || entries[1].Action != "commit (amend)" || entries[1].When.Unix() == 0 {
		t.Errorf("entries %v", entries)
	}
}
