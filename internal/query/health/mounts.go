package health

import (
	"context"
	"fmt"

	"github.com/git-ctx/ctx/internal/capture"
	"github.com/git-ctx/ctx/internal/store/outcome"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/system/wording"
)

// checkMounts suggests ctx.alsoAt if a session that ran in a container may explain a commit.
func (r *Report) checkMounts(ctx context.Context, recorder *capture.Recorder) {
	var missed []string
	for _, commit := range r.Commits {
		if commit.Miss.Cause == outcome.NoLogs || commit.Miss.Cause == outcome.NoSession {
			missed = append(missed, commit.ID)
		}
	}
	if len(missed) == 0 {
		return
	}
	if mount := recorder.LikelyMount(ctx, missed); mount != "" {
		r.warn(hint.Wrap(fmt.Errorf("a session in %q seems to have worked on this work tree", mount), "git config --add ctx.alsoAt "+wording.ShellWord(mount)+" && ctx backfill"))
	}
}
