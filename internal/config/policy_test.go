package config

import (
	"testing"
	"time"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/notes"
)

func TestAPolicyOnlyTightens(t *testing.T) {
	own := git.Config{"ctx.share": {"prompts"}, "ctx.retention": {"2h"}, "ctx.exclude": {"mine/**", "!theirs/**"}}
	for _, c := range []struct {
		policy    git.Config
		share     notes.Level
		retention time.Duration
		broken    bool
	}{
		{git.Config{"ctx.maxshare": {"full"}, "ctx.retention": {"3h", "never"}}, notes.Prompts, 2 * time.Hour, false},
		{git.Config{"ctx.maxshare": {"lines", "full"}, "ctx.retention": {"1h"}}, notes.Lines, time.Hour, false},
		{git.Config{"ctx.maxshare": {"none", "lines"}}, "", 2 * time.Hour, false},
		{git.Config{"ctx.maxshare": {"some"}}, notes.Prompts, 2 * time.Hour, true},
		{git.Config{"ctx.redactpattern": {"("}}, notes.Prompts, 2 * time.Hour, true},
	} {
		cfg, _ := Parse(own)
		c.policy["ctx.exclude"] = []string{"theirs/**", "!mine/**"}
		if err := cfg.tighten(c.policy); (err != nil) != c.broken || cfg.Share != c.share || cfg.Retention != c.retention {
			t.Errorf("%v gives %q, %v and the error %v", c.policy, cfg.Share, cfg.Retention, err)
		}
		if exclude := Paths(cfg.Git.All("ctx.exclude")); !exclude.Match("mine/a") || !exclude.Match("theirs/a") {
			t.Errorf("%v excludes only %q", c.policy, exclude)
		}
	}
}
