package health

import (
	"context"
	"fmt"
	"strings"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/privacy"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// checkTeam reports on the team's policy, and says how to get a teammate's missing note.
func (r *Report) checkTeam(ctx context.Context, repo *git.Repo, cfg config.Config) {
	if cfg.Share == "" { // otherwise it is why notes are not published
		r.problem(cfg.Policy.Broken)
	}
	if ignored := cfg.Policy.Ignored; len(ignored) > 0 {
		r.warn(hint.Wrap(fmt.Errorf("%s can only tighten, so these settings in it are ignored: %s", config.PolicyFile, strings.Join(ignored, ", ")),
			"it may set ctx.maxShare, ctx.exclude without !, ctx.redactPattern, ctx.redactName and ctx.retention"))
	}
	if chosen, _ := config.ParseShare(cfg.Git.Get("ctx.share")); chosen != cfg.Share {
		r.warn(fmt.Errorf("you chose to share at the level %s, but ctx.maxShare in %s allows less", chosen, config.PolicyFile))
	}
	r.hintAtTeammatesNotes(ctx, repo, cfg)
}

// hintAtTeammatesNotes leaves out ctx backfill, since a teammate's logs are not on this machine.
func (r *Report) hintAtTeammatesNotes(ctx context.Context, repo *git.Repo, cfg config.Config) {
	me, next := cfg.Git.Get("user.email"), ""
	for i, commit := range r.Commits {
		if commit.Miss.Cause != causeNotHere || me == "" || strings.EqualFold(commit.Author.Email, me) {
			continue
		}
		if next == "" {
			if next = "ctx sync fetches the team's notes"; privacy.HasFetched(ctx, repo, cfg) {
				next = "ask its author to run ctx init --share and ctx sync, and then run ctx sync here"
			}
		}
		r.Commits[i].Miss.Reason, r.Commits[i].Miss.Hint = "its trailer names a teammate's session, but its note is not in this clone", next
	}
}
