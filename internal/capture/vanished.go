package capture

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/evidence"
	"github.com/git-ctx/ctx/internal/provenance"
)

// vanished is the folders that may have been work trees: they are gone, and were named
// after the repository. They may as well have been other clones, so they never explain a
// commit that was made in a work tree that is still there.
type vanished struct {
	trees    []string
	madeHere func() map[string]bool
}

// findVanished returns them, and adds their logs to those that were found already.
func (r *Recorder) findVanished(ctx context.Context, found []agent.Log) (v vanished, _ []agent.Log) {
	tree := r.mainTree()
	if tree == "" {
		return v, found
	}
	scope := evidence.WithAliases(agent.Scope{Dirs: r.workTrees()}, r.whereabouts().aliases)
	near, known := agent.Near(scope), logSet(found)
	scope.Namesake = filepath.Base(tree)
	candidates, _ := agent.Find(r.user, scope) // other projects' problems are not this one's
	for _, log := range candidates {
		dir := startOf(log)
		if near(dir) || !source.WasNamesake(dir, scope.Namesake) {
			continue
		}
		if !slices.Contains(v.trees, dir) {
			v.trees = append(v.trees, dir)
		}
		if !known[keyOf(log)] {
			found = append(found, log)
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
	return v, found
}

// startOf returns the folder that a log's first part names, if any.
func startOf(log agent.Log) (dir string) {
	log.Brief = true
	scan(log, func(part provenance.Session) bool {
		dir = filepath.FromSlash(part.Dir)
		return dir == "" && len(part.Steps) == 0
	})
	return dir
}

// scan hands out a log's parts until visit returns false, or the rest cannot be read.
func scan(log agent.Log, visit func(provenance.Session) bool) {
	_, _ = guarded(func() (agent.Cursor, error) { // another project's damaged log is no problem of this one
		return agent.Scan(log, agent.Cursor{}, func(segment agent.Segment) bool { return visit(segment.Session) })
	})
}
