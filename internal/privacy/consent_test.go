package privacy

import (
	"errors"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

func settingsOf(t *testing.T, repo *testrepo.Repo) config.Config {
	t.Helper()
	cfg, err := config.Load(t.Context(), repo.Repo)
	if err != nil {
		t.Fatal(err)
	}
	return cfg
}

func TestConsentOutlastsATokenButNotAMove(t *testing.T) {
	repo := testrepo.New(t)
	repo.Git("remote", "add", "work", "https://ann:old-token@example.invalid/a.git")
	consent := func() error {
		_, err := Consent(t.Context(), repo.Repo, settingsOf(t, repo))
		return err
	}
	if err := consent(); !errors.Is(err, ErrNotShared) {
		t.Errorf("before consent: %v", err)
	}
	if _, err := Share(t.Context(), repo.Repo, "typo", notes.Full); !errors.Is(err, errNoRemote) {
		t.Errorf("an unknown remote gave %v", err)
	}
	if d, err := Share(t.Context(), repo.Repo, "", notes.Lines); err != nil || d.Code != "work" || strings.Contains(d.URL, "token") {
		t.Fatalf("Share gave %+v, %v", d, err)
	}
	if repo.Git("remote", "set-url", "work", "https://ann:new%token@example.invalid/a.git"); consent() != nil {
		t.Errorf("a new token ended consent: %v", consent())
	}
	for _, move := range [][2]string{
		{"remote.work.pushurl", "https://example.invalid/b.git"}, {"url.https://other.invalid/.pushInsteadOf", "https://"},
		{"ctx.remote", "https://example.invalid/notes.git"},
	} {
		if repo.Git("config", move[0], move[1]); consent() == nil {
			t.Errorf("consent followed %s", move[0])
		}
		repo.Git("config", "--unset", move[0])
	}
	if err := Unshare(t.Context(), repo.Repo); err != nil || !errors.Is(consent(), ErrNotShared) {
		t.Errorf("after Unshare: %v, %v", err, consent())
	}
}

func TestConfigureFetchIsRepeatableAndCanBeUndone(t *testing.T) {
	repo := testrepo.New(t).Clone()
	before := repo.Git("config", "--local", "--list")
	for range 2 {
		if err := ConfigureFetch(t.Context(), repo.Repo, settingsOf(t, repo)); err != nil {
			t.Fatal(err)
		}
	}
	if refspecs := settingsOf(t, repo).Git.All("remote.origin.fetch"); len(refspecs) != 2 {
		t.Errorf("the refspecs are %q", refspecs)
	}
	repo.Git("fetch", "--prune") // the remote has no notes
	if err := UnconfigureFetch(t.Context(), repo.Repo, settingsOf(t, repo)); err != nil || repo.Git("config", "--local", "--list") != before {
		t.Errorf("the settings were not restored: %v", err)
	}
}

func TestConsentToANotesURLDoesNotFollowARewrite(t *testing.T) {
	repo := testrepo.New(t)
	repo.Git("config", "ctx.remote", "acme:notes.git")
	repo.Git("config", "url.https://example.invalid/.insteadOf", "acme:")
	if d, err := Share(t.Context(), repo.Repo, "", notes.Full); err != nil || d.URL != "https://example.invalid/notes.git" {
		t.Fatalf("Share gave %+v, %v", d, err)
	}
	for _, rule := range [][2]string{{"url.https://other.invalid/.insteadOf", "acme:notes"}, {"url.https://other.invalid/.pushInsteadOf", "a"}} {
		repo.Git("config", rule[0], rule[1])
		if _, err := Consent(t.Context(), repo.Repo, settingsOf(t, repo)); err == nil {
			t.Errorf("consent followed %s", rule[0])
		}
		repo.Git("config", "--unset", rule[0])
	}
}

func TestUnshareOverridesAGlobalLevel(t *testing.T) {
	repo := testrepo.New(t).Clone()
	repo.Git("config", "--global", "ctx.share", "full")
	repo.Git("config", "--global", "ctx.shareRemote", "origin")
	if err := Unshare(t.Context(), repo.Repo); err != nil {
		t.Fatal(err)
	}
	if _, err := Consent(t.Context(), repo.Repo, settingsOf(t, repo)); !errors.Is(err, ErrNotShared) {
		t.Errorf("after Unshare: %v", err)
	}
}

func TestSpellingsOfOneAddress(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"https://example.com/acme/shop", "https://ci:token@example.com/acme/shop.git/"}: true,
		{"git@example.com:acme/shop", "git@example.com:acme/shop.git"}:                   true,
		{"/srv/shop.git", "/srv/shop.git/"}:                                              true,
		{"/srv/shop", "/srv/shop.git"}:                                                   false,
		{"https://example.com/acme/shop", "https://example.com/acme/shop.wiki.git"}:      false,
		{"https://example.com/acme/shop", "https://example.org/acme/shop"}:               false,
	} {
		if got := isSameAddress(pair[0], pair[1]); got != want {
			t.Errorf("%q: %v", pair, got)
		}
	}
}
