package git_test

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

func describeChanges(changes []git.Change) string {
	var lines []string
	for _, change := range changes {
		c := change
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%q>%q %q-%v %q+%v %s", c.OldPath, c.Path, c.Old, c.Removed, c.New, c.Added, c.Skipped)))
	}
	return strings.Join(lines, "\n")
}

func wantChanges(t *testing.T, changes []git.Change, err error, want ...string) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	if got := describeChanges(changes); got != strings.Join(want, "\n") {
		t.Errorf("got\n%s\nwant\n%s", got, strings.Join(want, "\n"))
	}
}

func TestChangesHoldWholeFiles(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		t.Run(format, func(t *testing.T) {
			repo := testrepo.New(t, "--object-format="+format)
			repo.Write("a", "one\n\ntwo\n")
			repo.Write("gone", "bye\n")
			repo.Write("old", "same\n")
			staged, err := repo.StagedChanges(t.Context(), "")
			wantChanges(t, staged, err)
			root := repo.CommitAll("root")
			empty := repo.CommitAll("empty")

			repo.Git("rm", "--quiet", "gone")
			repo.Git("mv", "old", "new é")
			repo.Write("a", "one\n\n-- diff --git\r\n\xff")
			repo.Write("bin", "\x00\x01")
			repo.Write("huge", strings.Repeat("x\n", git.MaxTextSize))
			repo.Git("add", "--all")
			repo.Git("update-index", "--add", "--cacheinfo", "160000,"+root+",sub")
			want := []string{
				`"a">"a" ["one" "" "two"]-[2] ["one" "" "-- diff --git\r" "\xff"]+[2 3]`,
				`"">"bin" []-[] []+[] binary or very large file`,
				`"gone">"gone" ["bye"]-[0] []+[]`,
				`"">"huge" []-[] []+[] binary or very large file`,
				`"old">"new é" []-[] []+[]`,
				`"">"sub" []-[] []+[] submodule`,
			}
			staged, err = repo.StagedChanges(t.Context(), "HEAD")
			wantChanges(t, staged, err, want...)
			repo.Git("commit", "--quiet", "--message", "all kinds")
			head := repo.Git("rev-parse", "HEAD")

			var order []string
			byCommit := map[string][]git.Change{}
			missing := strings.Repeat("1", len(head))
			err = repo.Changes(t.Context(), []string{head, empty, missing, root}, nil, func(commit string, changes []git.Change) error {
				order, byCommit[commit] = append(order, commit), changes
				return nil
			})
			wantChanges(t, byCommit[head], err, want...)
			wantChanges(t, byCommit[empty], nil)
			if !reflect.DeepEqual(order, []string{head, empty, root}) || len(byCommit[root]) != 3 {
				t.Errorf("commits %v, with %d files in the root", order, len(byCommit[root]))
			}
			if got := byCommit[head][0].Blob; got != repo.Git("rev-parse", "HEAD:a") {
				t.Errorf("blob %s", got)
			}
			net, err := repo.Diff(t.Context(), "", head, "new é", "*")
			wantChanges(t, net, err, `"">"new é" []-[] ["same"]+[0]`)
		})
	}
}

func TestChangesIgnoreTheUsersDiffSettings(t *testing.T) {
	main := testrepo.New(t)
	main.Write(".gitattributes", "a -diff\nb diff=upper\n")
	main.Write("a", "1\n\n2\n")
	main.CommitAll("root")
	repo := main.AddWorktree("side")
	for key, value := range map[string]string{
		"diff.upper.textconv": "false", "diff.external": "false", "diff.suppressBlankEmpty": "true",
		"diff.noprefix": "true", "color.ui": "always", "core.abbrev": "4", "diff.context": "0",
	} {
		repo.Git("config", key, value)
	}
	repo.Env = append(repo.Env, "GIT_DIFF_OPTS=-u0")
	repo.Write("a", "1\n\n2\n3\n")
	repo.Write("b", "x\n")
	changes, err := repo.CommitChanges(t.Context(), repo.CommitAll("more"))
	wantChanges(t, changes, err, `"a">"a" ["1" "" "2"]-[] ["1" "" "2" "3"]+[3]`, `"">"b" []-[] ["x"]+[0]`)
}

func TestAMergeAddsOnlyWhatNoParentHas(t *testing.T) {
	repo := testrepo.New(t)
	repo.Write("a", "top\nbase\nend\n")
	repo.CommitAll("root")
	repo.Git("switch", "--quiet", "--create", "side")
	repo.Write("a", "top\ntheirs\nlost\nend\n")
	repo.Write("theirs", "whole\n")
	repo.CommitAll("side")
	repo.Git("switch", "--quiet", "main")
	repo.Write("a", "top\nours\nend\n")
	repo.CommitAll("main")
	if _, err := repo.Run(t.Context(), "merge", "side"); err == nil {
		t.Fatal("no conflict")
	}
	repo.Write("a", "top\nours\ntheirs\nfresh\nend\n")
	merge := repo.CommitAll("merge")
	calls := 0
	err := repo.Changes(t.Context(), []string{merge, merge}, nil, func(_ string, changes []git.Change) error {
		calls++
		wantChanges(t, changes, nil, `"a">"a" ["top" "ours" "end"]-[] ["top" "ours" "theirs" "fresh" "end"]+[3]`)
		return nil
	})
	if err != nil || calls != 2 {
		t.Errorf("%d calls, %v", calls, err)
	}
}

func TestAFileThatBecomesALink(t *testing.T) {
	repo := testrepo.New(t)
	repo.Write("a", "text\n")
	repo.CommitAll("root")
	repo.Git("rm", "--quiet", "a")
	if err := os.Symlink("target", repo.Path("a")); err != nil {
		t.Skip(err)
	}
	changes, err := repo.CommitChanges(t.Context(), repo.CommitAll("link"))
	wantChanges(t, changes, err, `"a">"a" ["text"]-[0] ["target"]+[0]`)
}
