package capture

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
)

// vanished is the folders that may have been work trees: they are gone, and were named
// after the repository. They may as well have been other clones, so they never explain a
// commit that was made in a work tree that is still there.
type vanished struct {
	trees    []string
	logs     []agent.Log
	madeHere func() map[string]bool
}

func (r *Recorder) findVanished(ctx context.Context) (v vanished) {
	tree := r.mainTree()
	if tree == "" {
		return v
	}
	scope := agent.Scope{Dirs: r.workTrees(), Namesake: filepath.Base(tree)}
	for _, log := range r.strangers(scope) {
		dir := ""
		scan(log, func(part provenance.Session) bool {
			dir = part.Dir
			return dir == ""
		})
		if source.WasNamesake(dir, scope.Namesake) {
			if v.logs = append(v.logs, log); !slices.Contains(v.trees, filepath.FromSlash(dir)) {
				v.trees = append(v.trees, filepath.FromSlash(dir))
			}
		}
	}
	v.madeHere = sync.OnceValue(func() map[string]bool {
		const depth = 100_000
		made := map[string]bool{}
		for _, tree := range r.repo.WorkTrees() {
			entries, _ := tree.Reflog(ctx, depth) // git may keep none
			for _, entry := range entries {
				made[entry.Commit] = made[entry.Commit] || strings.HasPrefix(entry.Action, "commit")
			}
		}
		return made
	})
	return v
}

// scan hands out a log's parts until visit returns false, or the rest cannot be read.
func scan(log agent.Log, visit func(provenance.Session) bool) {
	_, _ = guarded(func() (agent.Cursor, error) { // another project's damaged log is no problem of this one
		return agent.Scan(log, agent.Cursor{}, func(segment agent.Segment) bool { return visit(segment.Session) })
	})
}
