package evidence

import (
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/agent/source"
)

// Search returns an index of the logs in a scope, and of the sessions that hints name.
// Among very many it starts with those in use, and takes in the rest by itself as soon
// as an answer depends on them.
func Search(dir string, user agent.Env, scope agent.Scope, hints []agent.Hint, aliases ...Alias) *Index {
	x := Open(dir, scope.Dirs, nil, aliases...)
	if len(scope.Dirs) == 0 {
		return x
	}
	scope = WithAliases(scope, aliases)
	scope.Table = x.table
	x.search = func() (logs []agent.Log) {
		logs, x.Unlisted = agent.Find(user, scope)
		return logs
	}
	x.add(x.search())
	lacks := func(hint agent.Hint) bool {
		return !slices.ContainsFunc(x.logs, func(l *logIndex) bool {
			return l.Agent == hint.Agent && (hint.Session == "" || hint.Session == l.Session || hint.Session == l.Thread)
		})
	}
	lacksSession := func(id string) bool {
		return !slices.ContainsFunc(x.logs, func(l *logIndex) bool { return id == l.Session || id == l.Thread })
	}
	if slices.ContainsFunc(hints, lacks) || slices.ContainsFunc(scope.Sessions, lacksSession) {
		x.widen(source.Foreign)
	} else if x.Empty() {
		x.Whole()
	}
	return x
}

// Narrow reports whether there are logs that the index has not looked at. One of them
// may be a dormant session that was resumed.
func (x *Index) Narrow() bool { return x.table.Narrow(source.Dormant) }

// Whole returns the index, having taken in every log in its scope.
func (x *Index) Whole() *Index {
	x.widen(source.Dormant)
	return x
}

func (x *Index) widen(reach source.Reach) {
	if x.table.Narrow(reach) {
		x.table.Widen(reach)
		x.add(x.search())
	}
}

// ActiveSince reports whether any log was written since a time.
func (x *Index) ActiveSince(t time.Time) bool {
	return len(x.writtenSince(t)) > 0 || len(x.Whole().writtenSince(t)) > 0
}

// Save enters in the table what has been learnt of the logs.
func (x *Index) Save() {
	for _, l := range x.logs {
		if l.head == nil || l.head.Stamp != l.Stamp() {
			continue
		}
		if row := x.table.Row(l.Log); row.Summary != l.key {
			row.Summary, row.Paths = l.key, l.head.Paths
			x.table.Put(l.Log, row)
		}
	}
	x.table.Save(x.Logs())
}

// mayTouch reports whether the log has to be opened to look for paths.
func (l *logIndex) mayTouch(paths pathSet) bool {
	if l.current {
		return l.head.Paths.meets(paths)
	}
	row := l.index.table.Row(l.Log)
	return row.Summary != l.key || paths.meets(row.Paths)
}
