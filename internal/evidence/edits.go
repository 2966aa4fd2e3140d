package evidence

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/pathname"
)

const (
	// editsWeight bounds the evidence for one commit, beyond what its size calls for.
	editsWeight = 10 << 20
	// asideWeight bounds each kind of work that touched none of its paths.
	asideWeight = 2 << 20
	// lateSlack allows for a record that is stamped a little after what it describes.
	lateSlack = 5 * time.Second
)

// A Query describes a commit.
type Query struct {
	WorkTree string
	Paths    []string // that it changes, from the root
	Size     int      // of the text of those files
	Since    time.Time
	Until    time.Time
}

// Edits is the work that may have led to a commit.
type Edits struct {
	query   Query
	index   *Index
	tree    string
	changed map[string]bool // the query's paths
	weight  int
	picked  map[reference]provenance.Session
	aliases map[string]bool
}

// Recent returns the work between the query's two times of each session that
// touched its work tree then. That includes work on other files, whose text may
// have been moved or run since, but that comes last.
func (x *Index) Recent(ctx context.Context, q Query) (*Edits, error) {
	e := &Edits{
		query: q, index: x, tree: filepath.ToSlash(q.WorkTree),
		changed: map[string]bool{}, picked: map[reference]provenance.Session{}, aliases: map[string]bool{},
	}
	for _, path := range q.Paths {
		e.changed[pathname.Composed(path)] = true
	}
	return e, e.addRecent(ctx)
}

func (e *Edits) addRecent(ctx context.Context) error {
	q := e.query
	inTree, paths := pathSet{hashPath(e.tree, anyPath)}, withFolders(e.tree, q.Paths)
	refs, err := e.segments(ctx, e.index.writtenSince(q.Since), inTree, q.Since)
	active := map[*logIndex]bool{}
	for _, ref := range refs {
		active[ref.log] = active[ref.log] || ref.touches(inTree)
	}
	limit := e.limit()
	e.pickUpTo(ctx, 2*limit, refs, func(ref reference) bool { return ref.touches(paths) })
	e.pickUpTo(ctx, min(limit, e.weight+asideWeight), refs, func(ref reference) bool { return ref.touches(inTree) })
	e.pickUpTo(ctx, min(limit, e.weight+asideWeight), refs, func(ref reference) bool { return active[ref.log] })
	return cmp.Or(err, ctx.Err())
}

// AddEarlier adds earlier work on the given paths, which partial staging, a stash
// or a reset can bring into a later commit. It reports whether there was any.
func (e *Edits) AddEarlier(ctx context.Context, paths []string) (bool, error) {
	before, wanted := len(e.picked), withFolders(e.tree, paths)
	if e.index.Narrow() {
		e.index.Whole()
		if err := e.addRecent(ctx); err != nil { // of sessions that were resumed
			return false, err
		}
	}
	refs, err := e.segments(ctx, e.index.logs, wanted, time.Time{})
	e.pickUpTo(ctx, e.limit(), refs, func(ref reference) bool { return ref.touches(wanted) })
	return len(e.picked) > before, cmp.Or(err, ctx.Err())
}

// MayTouch reports, without reading any log, whether one may have touched one of
// the paths in a work tree.
func (x *Index) MayTouch(workTree string, paths []string) bool {
	return x.mayTouch(withFolders(filepath.ToSlash(workTree), paths))
}

// MayTouchTree is [Index.MayTouch] for any path at all.
func (x *Index) MayTouchTree(workTree string) bool {
	return x.mayTouch(pathSet{hashPath(filepath.ToSlash(workTree), anyPath)})
}

func (x *Index) mayTouch(paths pathSet) bool {
	return slices.ContainsFunc(x.Whole().logs, func(l *logIndex) bool { return l.mayTouch(paths) })
}

// segments returns those since a time of each log that ever touched one of paths,
// the latest first. When ctx ends it returns the ones found so far.
func (e *Edits) segments(ctx context.Context, logs []*logIndex, paths pathSet, since time.Time) (refs []reference, err error) {
	for _, l := range logs {
		if !l.mayTouch(paths) {
			continue
		}
		if err = l.update(ctx); err != nil {
			break
		}
		if !l.mayTouch(paths) {
			continue
		}
		for i, first := l.lastBegunBy(e.query.Until.Add(lateSlack)), l.search(since); i >= first; i-- {
			refs = append(refs, reference{l, i})
		}
	}
	slices.SortFunc(refs, latestFirst)
	return refs, err
}

func (e *Edits) limit() int { return editsWeight + 4*e.query.Size }

func (e *Edits) pickUpTo(ctx context.Context, weight int, refs []reference, wanted func(reference) bool) {
	for _, ref := range refs {
		if ctx.Err() != nil || e.weight >= weight {
			return
		}
		if wanted(ref) {
			e.pick(ref)
		}
	}
}

func (e *Edits) pick(ref reference) {
	if _, has := e.picked[ref]; has {
		return
	}
	session := ref.load()
	if e.weight >= e.limit() {
		session = lighten(session)
	}
	e.picked[ref] = session
	e.weight += weigh(session)
	for alias, tree := range ref.log.head.Aliases {
		if tree == e.tree {
			e.aliases[alias] = true
		}
	}
}

// Roots returns the names that the work tree has in the logs.
func (e *Edits) Roots() []string {
	return append([]string{e.tree}, slices.Sorted(maps.Keys(e.aliases))...)
}

// Sessions returns the work, by session.
func (e *Edits) Sessions() []provenance.Session {
	parts := map[provenance.SessionName]map[reference]provenance.Session{}
	for ref, part := range e.picked {
		name := ref.log.session()
		if parts[name] == nil {
			parts[name] = map[reference]provenance.Session{}
		}
		parts[name][ref] = part
	}
	var sessions []provenance.Session
	for name, segments := range parts {
		sessions = append(sessions, e.followLinks(merge(name, segments)))
	}
	slices.SortFunc(sessions, func(a, b provenance.Session) int {
		return cmp.Or(cmp.Compare(a.Agent, b.Agent), cmp.Compare(a.ID, b.ID))
	})
	return sessions
}

// merge joins segments in order, those of subagents last.
func merge(name provenance.SessionName, segments map[reference]provenance.Session) provenance.Session {
	parts := []provenance.Session{{Agent: name.Agent, ID: name.ID}}
	for _, ref := range slices.SortedFunc(maps.Keys(segments), func(a, b reference) int {
		return cmp.Or(cmp.Compare(a.log.Thread, b.log.Thread), cmp.Compare(a.log.Path, b.log.Path), cmp.Compare(a.position, b.position))
	}) {
		parts = append(parts, segments[ref])
	}
	return provenance.Merge(parts...)
}
