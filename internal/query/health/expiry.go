package health

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/archive"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/system/wording"
)

func (r *Report) checkExpiry(ctx context.Context, repo *git.Repo, cfg config.Config) {
	forgotten, _ := notes.In(repo).Tombstones(ctx) // checkCommits reports unreadable notes
	expiring := archive.Open(repo.Env).Expiring(repo.WorkTreeRoots(), cfg.Retention, forgotten)
	for _, name := range slices.Sorted(maps.Keys(expiring)) {
		r.warn(hint.Wrap(fmt.Errorf("%s may delete %s within %.0f days, as its logs expire",
			agent.DisplayName(name), wording.Count(expiring[name], "unarchived session"), archive.Notice.Hours()/24), "ctx archive"))
	}
}
