package rewrite

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/state"
	"github.com/git-ctx/ctx/internal/system/disk"
)

// IntentFile is in a work tree's git directory from one commit's
// prepare-commit-msg hook until it is made, or the next one is prepared.
const IntentFile = "ctx-intent"

// An intent is what git knows of a commit's source until it has made the commit.
type intent struct {
	Picked   string   `json:"picked,omitempty"`
	Squashed []string `json:"squashed,omitempty"`
	Revert   bool     `json:"revert,omitempty"`
	// Message is all that is left of a cherry-pick with --no-commit.
	Message string `json:"message,omitempty"`
}

// Prepare remembers where the commit that is about to be made comes from. It is
// for the prepare-commit-msg hook.
func (c Carrier) Prepare(ctx context.Context) error {
	if !c.repo.Has("MERGE_MSG") && !c.repo.Has("SQUASH_MSG") || c.repo.Has("MERGE_HEAD") {
		return disk.Remove(c.intentPath())
	}
	i := intent{Picked: c.repo.PseudoRef(ctx, "CHERRY_PICK_HEAD"), Squashed: squashedCommits(c.repo.ReadFile("SQUASH_MSG"))}
	if i.Picked == "" && i.Squashed == nil {
		if i.Revert = c.repo.PseudoRef(ctx, "REVERT_HEAD") != ""; !i.Revert && !c.repo.Has(rebaseMerge) {
			i.Message = c.repo.ReadFile("MERGE_MSG")
		}
	}
	return state.Save(c.intentPath(), i)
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

func (c Carrier) intentPath() string { return filepath.Join(c.repo.GitDir, IntentFile) }

func (c Carrier) readIntent() intent {
	var i intent
	if !state.Load(c.intentPath(), &i) || slices.ContainsFunc(append(i.Squashed, i.Picked), isBadID) {
		return intent{}
	}
	return i
}

func isBadID(id string) bool { return id != "" && !git.IsID(id) }

// Reverting reports whether the commit that is being made is a revert, which
// after a conflict or --no-commit the reflog does not say.
func (c Carrier) Reverting() bool { return c.readIntent().Revert }

// Replaying reports whether it is a revert or a pick.
func (c Carrier) Replaying() bool {
	i := c.readIntent()
	return i.Revert || i.Picked != ""
}
