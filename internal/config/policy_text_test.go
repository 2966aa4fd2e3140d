package config_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

func TestAPolicyThatGitWouldMisreadIsBroken(t *testing.T) {
	for text, broken := range map[string]bool{
		"# Ours\r[ctx]\rmaxShare = lines\r":            true,
		"[ctx]\nredactName = Zo\xeb\n":                 true,
		"# By Zo\xeb\r\n[ctx]\r\nredactName = Zoë\r\n": false,
	} {
		repo := testrepo.New(t)
		path := filepath.Join(repo.WorkTree, config.PolicyFile)
		check := func(which string, err error) {
			if err != nil {
				t.Fatal(err)
			}
			if got := (config.Config{}).Tightened(t.Context(), repo.Repo).Policy.Broken; (got != nil) != broken {
				t.Errorf("the %s copy of %q: got %v", which, text, got)
			}
		}
		check("checked-out", os.WriteFile(path, []byte(text), 0o600))
		repo.CommitAll("Policy")
		repo.Git("update-ref", "refs/remotes/origin/main", "HEAD")
		repo.Git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main")
		check("team's", os.Remove(path))
	}
}
