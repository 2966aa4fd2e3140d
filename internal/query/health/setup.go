package health

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/capture"
	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/install/agenthooks"
	"github.com/git-ctx/ctx/internal/privacy"
	"github.com/git-ctx/ctx/internal/store/archive"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/system/wording"
)

func (r *Report) checkHooks(repo *git.Repo, user agent.Env) {
	repair := func(format string, args ...any) { r.problem(hint.Wrap(fmt.Errorf(format, args...), "ctx init")) }
	if !r.Hooks.Installed {
		repair("ctx is not installed in this repository, so commits are not recorded")
		return
	}
	if r.Hooks.Displaced != nil {
		repair("these hooks are missing or were displaced: %s", strings.Join(r.Hooks.Displaced, ", "))
	}
	if r.Hooks.AwaitsHusky {
		r.problem(hint.Wrap(errors.New("husky is not set up in this work tree, so git runs no hooks"), "npx husky"))
	}
	if r.Hooks.ProgramMissing {
		repair("the hooks run %s, which is missing", r.Hooks.Program)
	}
	if !r.Hooks.RewriteRef {
		repair("notes.rewriteRef does not name ctx's notes, so git itself will not carry them through a rebase")
	}
	if capture.Disabled(repo.Env) {
		r.problem(hint.Wrap(errors.New("CTX_DISABLE is set, so the hooks do nothing"), "unset CTX_DISABLE"))
	}
	r.warn(agenthooks.Check(user, r.Hooks.Program))
}

func (r *Report) checkSharing(ctx context.Context, repo *git.Repo, cfg config.Config) {
	destination, err := privacy.Consent(ctx, repo, cfg)
	if errors.Is(err, privacy.ErrNotShared) {
		return
	}
	if err != nil {
		r.problem(fmt.Errorf("notes are not published: %w", err))
		return
	}
	r.Share, r.SharedWith = cfg.Share, destination.URL
	if failure, failed := privacy.LastFailure(repo); failed {
		r.problem(hint.Wrap(fmt.Errorf("the last push did not publish its notes: %s", failure.Cause), failure.Next))
	}
}

func (r *Report) checkExpiry(ctx context.Context, repo *git.Repo, cfg config.Config) {
	forgotten, _ := notes.In(repo).Tombstones(ctx) // checkCommits reports unreadable notes
	expiring := archive.Open(repo.Env).Expiring(repo.WorkTreeRoots(), cfg.Retention, forgotten)
	for _, name := range slices.Sorted(maps.Keys(expiring)) {
		r.warn(hint.Wrap(fmt.Errorf("%s may delete %s within %.0f days, as its logs expire",
			agent.DisplayName(name), wording.Count(expiring[name], "unarchived session"), archive.Notice.Hours()/24), "ctx archive"))
	}
}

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
