package rewrite

import (
	"context"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/state"
)

// Prepare remembers where the commit that is about to be made comes from. It is
// for the prepare-commit-msg hook.
func (c Carrier) Prepare(ctx context.Context) error {
	if !c.repo.Has("MERGE_MSG") && !c.repo.Has("SQUASH_MSG") || c.repo.Has("MERGE_HEAD") {
		return state.DropDraft(c.repo)
	}
	i := state.Source{Picked: c.repo.PseudoRef(ctx, "CHERRY_PICK_HEAD"), Squashed: squashedCommits(c.repo.ReadFile("SQUASH_MSG"))}
	if i.Picked == "" && i.Squashed == nil {
		if i.Revert = c.repo.PseudoRef(ctx, "REVERT_HEAD") != ""; !i.Revert && !c.repo.Has(rebaseMerge) {
			i.Message = c.repo.ReadFile("MERGE_MSG")
		}
	}
	return state.Draft{Source: i}.Save(c.repo)
}

// squashedCommits reads the log that git merge --squash proposes as a message,
// where the commits' own messages are indented.
func squashedCommits(log string) (ids []string) {
	for line := range strings.Lines(log) {
		if fields := strings.Fields(line); strings.HasPrefix(line, "commit ") && len(fields) > 1 && git.IsID(fields[1]) {
			ids = append(ids, fields[1])
		}
	}
	return ids
}
