package capture

import (
	"cmp"
	"context"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/git-ctx/ctx/internal/capture/evidence"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/provenance"
)

// convincingLines is the least that work in another work tree must explain.
const convincingLines = 3

// An explanation is what the work in one work tree accounts for.
type explanation struct {
	provenance.Result
	edits *evidence.Edits
	coverage
	cutShort bool // there was no time to look at all the earlier work
}

// coverage counts a commit's added lines that are not blank.
type coverage struct {
	explained, unexplained int
	open                   []provenance.Change // with something unexplained
}

// explain attributes a commit to the work in the tree where it was made. Agents
// in parallel work trees write much the same lines, so another tree counts only
// when its work is plainly what was committed.
func (b *batch) explain(ctx context.Context, s subject) (explanation, error) {
	own := cmp.Or(s.workTree, b.repo.WorkTree)
	best, err := b.explainFrom(ctx, s, own)
	known := s.workTree != ""
	if err != nil || len(best.Authors) > 0 && (known || best.unexplained == 0) {
		return best, err
	}
	for _, tree := range b.trees {
		if tree == own || !b.index.MayTouch(tree, pathsOf(s.changes)) {
			continue
		}
		other, err := b.explainFrom(ctx, s, tree)
		if err != nil {
			return best, err
		}
		many, most := other.explained >= convincingLines, other.explained > other.unexplained
		if other.explained > best.explained && (many && most || !known && (many || most)) {
			best = other
		}
	}
	return best, nil
}

// explainFrom tries the work since the parent commit, which is usually all there
// is to it, and goes further back only for the files that this leaves open.
func (b *batch) explainFrom(ctx context.Context, s subject, workTree string) (explanation, error) {
	edits, err := b.index.Recent(ctx, evidence.Query{
		WorkTree: workTree, Paths: pathsOf(s.changes), Size: sizeOf(s.changes), Since: s.parent, Until: s.until,
	})
	if err != nil {
		return explanation{}, err
	}
	e := explanation{edits: edits}
	unchanged := b.unchangedIn(ctx, s)
	e.attribute(s, workTree, unchanged)
	if len(e.open) == 0 {
		return e, nil
	}
	// Half of the time that is left is kept for the note.
	searching := ctx
	if deadline, bounded := ctx.Deadline(); bounded {
		var cancel context.CancelFunc
		searching, cancel = context.WithTimeout(ctx, time.Until(deadline)/2)
		defer cancel()
	}
	found, err := edits.AddEarlier(searching, pathsOf(e.open))
	if e.cutShort = err != nil; found && !e.cutShort {
		e.attribute(s, workTree, unchanged)
	}
	return e, ctx.Err()
}

func (e *explanation) attribute(s subject, workTree string, unchanged func(string) []string) {
	if sessions := e.edits.Sessions(); len(sessions) > 0 {
		in := provenance.Input{
			Roots: e.edits.Roots(), Changes: s.changes, Sessions: sessions,
			Commit: s.id, Since: s.parent, Until: s.until, Unchanged: unchanged,
		}
		if slices.ContainsFunc(sessions, ranCommands) {
			in.Modified = s.modificationTimes(workTree)
		}
		e.Result = provenance.Attribute(in)
	}
	e.coverage = cover(s.changes, e.Claims)
}

// unchangedIn returns a reader of the files that a commit leaves as they were.
func (b *batch) unchangedIn(ctx context.Context, s subject) func(path string) []string {
	changed := sync.OnceValue(func() []string { return slices.Sorted(slices.Values(pathsOf(s.changes))) })
	return func(path string) []string {
		if _, found := slices.BinarySearch(changed(), path); found || !fs.ValidPath(path) || path == "." {
			return nil
		}
		if b.objects == nil {
			var err error
			if b.objects, err = b.repo.Objects(ctx); err != nil {
				return nil
			}
		}
		file, err := b.objects.Get(cmp.Or(s.id, ":0")+":"+path, git.MaxTextSize)
		if err != nil || file.Type != "blob" || len(file.Data) == 0 {
			return nil
		}
		return splitLines(file.Data)
	}
}

func ranCommands(session provenance.Session) bool {
	return slices.ContainsFunc(session.Steps, func(step provenance.Step) bool {
		return step.Call != nil && step.Call.Action == provenance.ActionCommand
	})
}

func cover(changes []provenance.Change, claims []provenance.Claim) coverage {
	byPath := make(map[string]provenance.Claim, len(claims))
	for _, claim := range claims {
		byPath[claim.Path] = claim
	}
	var c coverage
	for _, change := range changes {
		claim, claimed := byPath[change.Path]
		lines, before := claimedLines(claim), c.unexplained
		for _, i := range change.Added {
			switch {
			case strings.TrimSpace(change.New[i]) == "":
			case lines[i+1].Origin.Credited():
				c.explained++
			default:
				c.unexplained++
			}
		}
		if c.unexplained > before || !claimed {
			c.open = append(c.open, change)
		}
	}
	return c
}
