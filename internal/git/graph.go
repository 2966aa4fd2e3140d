package git

import (
	"context"
	"strings"
)

// A Graph is some commits and all their ancestors.
type Graph map[string]node

type node struct {
	place   int // after those of all its descendants
	parents []string
}

// Graph reads the history of the tips, which are ids.
func (r *Repo) Graph(ctx context.Context, tips []string) (Graph, error) {
	out, err := r.Command(ctx, "rev-list", "--topo-order", "--parents", "--stdin").InputLines(tips).Output()
	graph := Graph{}
	for line := range strings.Lines(string(out)) {
		ids := strings.Fields(line)
		graph[ids[0]] = node{len(graph) + 1, ids[1:]}
	}
	return graph, err
}

// Related reports whether one of two commits is an ancestor of the other.
func (g Graph) Related(a, b string) bool {
	if g[a].place > g[b].place {
		a, b = b, a
	}
	seen := map[string]bool{}
	for stack := []string{a}; len(stack) > 0; {
		id := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; id == b {
			return true
		}
		if !seen[id] && g[id].place < g[b].place {
			seen[id], stack = true, append(stack, g[id].parents...)
		}
	}
	return false
}
