package config_test

import (
	"strings"
	"testing"
	"time"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

func TestLoadFollowsGitsRules(t *testing.T) {
	repo := testrepo.New(t)
	testrepo.WriteFile(t, repo.Home+"/.gitconfig", "[CTX]\nShare\nTrailer = yes\nbudget = 2K\nredactName = Acme\n")
	repo.Git("config", "ctx.trailer", "0")
	repo.Git("config", "ctx.redactName", "Two\nLines")
	c, err := config.Load(t.Context(), repo.Repo)
	if err != nil || c.Share != notes.Full || c.Trailer || c.Budget != 2048 || strings.Join(c.RedactNames, "|") != "Acme|Two\nLines" {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestABadValueNamesItsKeyAndSharesNothing(t *testing.T) {
	for key, value := range map[string]string{
		"ctx.trailer": "maybe", "ctx.share": "ful", "ctx.retention": "30", "ctx.budget": "-1", "ctx.deadline": "-2s",
		"ctx.redactPattern": "(", "ctx.exclude": "[a", "ctx.ignore": "{a",
	} {
		c, err := config.Parse(git.Config{strings.ToLower(key): {value}})
		if err == nil || !strings.Contains(err.Error(), key) || c.Share != "" || c.Deadline != 2*time.Second {
			t.Errorf("%s=%s: got %+v, %v", key, value, c, err)
		}
	}
}

func TestParseDuration(t *testing.T) {
	const day = 24 * time.Hour
	for text, want := range map[string]time.Duration{
		"500ms": 500 * time.Millisecond, "90d": 90 * day, "6.months": 180 * day, "2 weeks ago": 14 * day, "1Y": 365 * day, "never": 0, "0": 0,
	} {
		if got, err := config.ParseDuration(text); err != nil || got != want {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
	if got, err := config.ParseDuration("999999y"); err == nil {
		t.Errorf("an overflow gave %v", got)
	}
}

func TestPathsMatchAsGitignoreDoes(t *testing.T) {
	patterns := config.Paths{"*.pem", "secret/", "/top", "docs/*.md", "!docs/open.md", "a/**/z"}
	repo := testrepo.New(t)
	repo.Write(".gitignore", strings.Join(patterns, "\n"))
	for _, path := range []string{
		"k.pem", "x/k.pem", "k.pem.txt", "secret", "secret/a", "x/secret/y/a", "top", "top/a", "x/top",
		"docs/a.md", "docs/x/a.md", "docs/open.md", "a/z", "a/b/c/z", "main.go",
	} {
		_, err := repo.Run(t.Context(), "check-ignore", "--quiet", path)
		if got := patterns.Match(path); got != (err == nil) {
			t.Errorf("%s: got %t, and git says the opposite", path, got)
		}
	}
}
