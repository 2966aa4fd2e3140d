package capture

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/evidence"
	"github.com/git-ctx/ctx/internal/provenance"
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

// explain attributes a commit. A rebase gives one a later time and no later work, and an
// amend may give it both, so the time of its author counts unless the later one explains more.
func (b *batch) explain(ctx context.Context, s subject) (e explanation, err error) {
	rewritten := !s.authored.IsZero() && endOf(s.authored).Before(s.from)
	if rewritten {
		first := s
		first.madeIn(s.authored)
		e, err = b.explainAt(ctx, first)
	}
	if found, all := e.weight(s); err == nil && (!rewritten || found < all) {
		var last explanation
		last, err = b.explainAt(ctx, s)
		if more, _ := last.weight(s); more > found || len(e.Authors) == 0 {
			e = last
		}
	}
	if err != nil || len(e.Authors) == 0 {
		return e, err
	}
	ours, err := b.isOurs(ctx, s, e)
	if !ours {
		e.Result, e.coverage = provenance.Result{}, cover(s.changes, nil)
	}
	return e, err
}

// weight measures what is explained, and what there is to explain. A line that is
// not as its call wrote it counts for less.
func (e explanation) weight(s subject) (found, all int) {
	for _, change := range s.changes {
		all += 2*len(change.Added) + len(change.Removed)
	}
	for _, claim := range e.Claims {
		for _, run := range claim.Runs {
			if run.Origin == provenance.Edited || run.Evidence == provenance.EvidenceMoved {
				found += len(run.Prints)
			} else if run.Origin.Credited() {
				found += 2 * len(run.Prints)
			}
		}
		for _, deletion := range claim.Deleted {
			found += deletion.Lines
		}
	}
	return found, max(all, 1)
}

// explainAt attributes a commit to the work in the tree where it was made. Agents
// in parallel work trees write much the same lines, so another tree counts only
// when its work is plainly what was committed.
func (b *batch) explainAt(ctx context.Context, s subject) (explanation, error) {
	own := cmp.Or(s.workTree, b.repo.WorkTree)
	best, err := b.explainFrom(ctx, s, own)
	known := s.workTree != ""
	if err != nil || len(best.Authors) > 0 && (known || best.unexplained == 0) {
		return best, err
	}
	for _, tree := range b.trees {
		guessed := slices.Contains(b.vanished.trees, tree)
		if tree == own || guessed && b.vanished.madeHere()[s.id] || !b.index.MayTouch(tree, pathsOf(s.changes)) {
			continue
		}
		other, err := b.explainFrom(ctx, s, tree)
		if err != nil {
			return best, err
		}
		many, most := other.explained >= convincingLines, other.explained > other.unexplained
		if other.explained > best.explained && (many && most || !known && !guessed && (many || most)) {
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
	in := b.inputFor(ctx, s, workTree)
	e.attribute(s, workTree, in)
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
		e.attribute(s, workTree, in)
	}
	return e, ctx.Err()
}

func (e *explanation) attribute(s subject, workTree string, in provenance.Input) {
	if sessions := e.edits.Sessions(); len(sessions) > 0 {
		in.Roots, in.Sessions = e.edits.Roots(), sessions
		if slices.ContainsFunc(sessions, ranCommands) {
			in.Modified = s.modificationTimes(workTree)
		}
		e.Result = provenance.Attribute(in)
	}
	e.coverage = cover(s.changes, e.Claims)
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
