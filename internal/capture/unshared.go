package capture

import (
	"context"
	"slices"

	"github.com/git-ctx/ctx/provenance"
)

// withholdUntracked drops the excerpts and errors of edits to files that are
// ignored or were never added. Their owner has kept that text out of the repository.
func (r *Recorder) withholdUntracked(ctx context.Context, slim, _ provenance.Session, _ provenance.SlimOptions, changes []provenance.Change) {
	committed := map[string]bool{}
	for _, change := range changes {
		committed[change.Path] = true
	}
	quoting := map[string][]*provenance.Call{}
	var paths []string
	for _, step := range slim.Steps {
		for _, path := range quotedPaths(step.Call) {
			if !committed[path] {
				paths, quoting[path] = append(paths, path), append(quoting[path], step.Call)
			}
		}
	}
	slices.Sort(paths)
	untracked, err := r.repo.Untracked(ctx, slices.Compact(paths))
	for path, calls := range quoting {
		for _, call := range calls {
			if err != nil || untracked[path] {
				call.Output, call.Excerpts = "", nil
			}
		}
	}
}

// quotedPaths returns the files whose text a slimmed call may hold.
func quotedPaths(call *provenance.Call) (paths []string) {
	if call == nil {
		return nil
	}
	if call.Action == provenance.ActionEdit && call.Output != "" && call.Target != "" {
		paths = append(paths, call.Target)
	}
	for _, excerpt := range call.Excerpts {
		paths = append(paths, excerpt.Path)
	}
	return paths
}
