package git_test

import (
	"testing"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

func TestAChildThatOutlivesGitIsNoFailure(t *testing.T) {
	repo := testrepo.New(t)
	if out, err := repo.Line(t.Context(), "-c", "alias.try=!echo done; sleep 5 >/dev/null &", "try"); out != "done" || err != nil {
		t.Errorf("got %q, %v", out, err)
	}
	if _, err := repo.Run(t.Context(), "-c", "alias.try=!sleep 5 &", "try"); err == nil {
		t.Error("output that had not ended was taken as whole")
	}
}

func TestFetchedTo(t *testing.T) {
	refspecs := []string{"refs/heads/main:refs/one", "+refs/heads/*:refs/remotes/origin/*", "^refs/heads/tmp/*", "refs/pull/*/head:refs/pr/*"}
	for ref, want := range map[string]string{
		"refs/heads/main": "refs/one", "refs/heads/main2": "refs/remotes/origin/main2", "refs/heads/tmp/x": "",
		"refs/pull/7/head": "refs/pr/7", "refs/pull/7/merge": "", "refs/tags/v1": "",
	} {
		if got := git.FetchedTo(refspecs, ref); got != want {
			t.Errorf("%s goes to %q, want %q", ref, got, want)
		}
	}
}
