package evidence

import (
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/provenance"
)

// appendAimedAt adds the file that a tool of an unknown kind was given, so that a commit
// of that file finds the call. It may only have read, so it is no work in the tree.
func (l *logIndex) appendAimedAt(paths []uint32, call *provenance.Call, at time.Time) []uint32 {
	isPath := strings.HasPrefix(call.Target, "/") || strings.Index(call.Target, ":") == 1
	if call.Action != provenance.ActionOther || !isPath || strings.Contains(call.Target, "\n") {
		return paths
	}
	for _, p := range l.index.trees.locate(call.Target, at) {
		paths = append(paths, hashPath(p.tree, p.relative))
		if p.alias != "" {
			l.head.Aliases[p.alias] = p.tree
		}
	}
	return paths
}
