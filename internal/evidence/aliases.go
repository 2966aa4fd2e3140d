package evidence

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/system/pathname"
)

// An Alias is a path that stands for a work tree in logs, though it does not lead
// there on this machine: a container's mount, or the name before a move.
type Alias struct {
	Name, Tree string
	Until      time.Time // after which the path is another's; zero is never
}

// WithAliases returns a scope that has the sessions which started under the aliases too.
func WithAliases(scope agent.Scope, aliases []Alias) agent.Scope {
	for _, alias := range aliases {
		scope.Dirs = append(slices.Clip(scope.Dirs), filepath.FromSlash(alias.Name))
	}
	return scope
}

// unalias returns the path on this machine of one that a log used at a time.
func (t *trees) unalias(name string, at time.Time) string {
	for _, alias := range t.aliases {
		if rest, inside := pathname.Within(alias.Name, name); inside && (alias.Until.IsZero() || at.Before(alias.Until)) {
			return pathname.Resolve(filepath.ToSlash(alias.Tree), rest)
		}
	}
	return name
}

// summaryKey tells apart the summaries that were made with different aliases.
func (t *trees) summaryKey(parts ...string) uint64 {
	for _, alias := range t.aliases {
		parts = append(parts, alias.Name, alias.Tree, alias.Until.UTC().String())
	}
	return hash(parts...)
}
