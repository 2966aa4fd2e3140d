package replay

import (
	"slices"

	"github.com/git-ctx/ctx/internal/system/align"
	"github.com/git-ctx/ctx/internal/system/lines"
)

// A span replaces the file's lines from up to to.
type span struct {
	from, to int
	text     []string
	blind    bool // the edit did not name the text that it replaces
}

// A removal is a line that an author took out.
type removal struct {
	by *Author
	// unsure is set if the line may have entered the file only afterwards, or the
	// edit that replaced it may have been refused or committed before.
	unsure bool
}

// rewrite applies spans, which are in order and do not overlap.
func (f *File) rewrite(by *Author, spans []span) {
	result, done := make([]*line, 0, len(f.lines)), 0
	for _, s := range spans {
		result = append(result, f.lines[done:s.from]...)
		result = append(result, f.revise(by, f.lines, s)...)
		done = s.to
	}
	f.lines = append(result, f.lines[done:]...)
}

// revise returns what becomes of a span of all. Only lines that differ in more
// than white space go to the author.
func (f *File) revise(by *Author, all []*line, s span) []*line {
	if by.Passive {
		return f.carry(all, s.from, s.to, lines.NewText(s.text), by.ID)
	}
	old := all[s.from:s.to]
	p := lines.PairAll(textOf(old), lines.NewText(s.text))
	if by.Observed {
		p.Reflow(lines.EssenceIn(f.path))
	} else {
		p.Reflow(lines.Squeeze)
	}
	doubtful := by.Early && f.verified != by
	var echoes map[int]bool
	if doubtful {
		var whole bool
		if echoes, whole = f.echoes(all, s, p); whole {
			return old
		}
	}
	result := follow(p, old, by.ID)
	for j, link := range p.Links {
		switch {
		case link.Relation != lines.Fresh:
		case echoes[j]:
			result[j].inherited = elsewhere
		default:
			result[j].author = by
		}
	}
	for gap := range p.Gaps() {
		for j := gap.New0; j < gap.New1; j++ {
			result[j].replaced = near(old, gap, j)
		}
	}
	buried := len(f.tree.graves)
	// A replacement that is pending or early is proven only by its new lines.
	unsure := doubtful && s.blind || (by.Pending || by.Early) && slices.ContainsFunc(result, func(l *line) bool { return l.author == by })
	for i, kept := range p.Kept {
		if !kept {
			f.tree.takenOut[old[i].key] = by.ID
			f.noteRemoved(by, old[i:i+1], unsure)
			f.bury(all, s.from+i, withdrawn)
		}
	}
	if len(f.tree.graves) > buried && !slices.ContainsFunc(result, func(l *line) bool { return l.author == by && f.inParent(l.key) == 0 }) {
		f.tree.undo(buried)
	}
	return result
}

// near returns the old lines of a gap that stand about where new line j does.
func near(old []*line, gap lines.Gap, j int) []*line {
	const reach = 4
	at := min(gap.Old0+j-gap.New0, gap.Old1)
	return old[max(gap.Old0, at-reach):min(gap.Old1, at+reach)]
}

func (f *File) noteRemoved(by *Author, removed []*line, unsure bool) {
	for _, l := range removed {
		// An early edit may have met a version older than the parent's.
		if l.inherited > 0 || f.inParent(l.key) == 1 && !lines.Stock(l.text) || !by.Early && f.inParent(l.key) > 0 {
			f.removals[l.key] = append(f.removals[l.key], removal{by, unsure || by.Early && lines.Stock(l.text)})
		}
	}
}

// echoes finds out whether an insertion is one that the parent has already,
// next to its place. It returns the new lines that would be there twice, and
// whether that is all of them.
func (f *File) echoes(all []*line, s span, p *lines.Pairing) (twice map[int]bool, whole bool) {
	telling := func(text string) bool { return !lines.Stock(text) }
	var fresh []int
	var keys []lines.Key
	for j, link := range p.Links {
		if link.Relation == lines.Fresh {
			fresh, keys = append(fresh, j), append(keys, p.New.Keys[j])
		}
	}
	// The parent cannot have the edit if it has what the edit removes, or if it
	// has the edit's context with nothing in between.
	for i, kept := range p.Kept {
		if l := all[s.from+i]; !kept && l.inherited > 0 && !lines.Trivial(l.text) {
			return nil, false
		}
	}
	if len(fresh) == 0 || !s.blind && slices.ContainsFunc(s.text[:fresh[0]], telling) && slices.ContainsFunc(s.text[fresh[len(fresh)-1]+1:], telling) {
		return nil, false
	}
	twice = map[int]bool{}
	found, total := 0, 0
	for n, partner := range align.Match(inheritedNear(all, s, p.Kept), keys) {
		if partner != align.None {
			twice[fresh[n]] = true
		}
		if telling(s.text[fresh[n]]) {
			if total++; partner != align.None {
				found++
			}
		}
	}
	if whole = len(twice) == len(fresh) || found == total && total > 0; !whole && 2*found <= total {
		return nil, false
	}
	f.stale = true
	return twice, whole
}

// inheritedNear returns the keys of the parent's lines around a span, without
// those that the span keeps.
func inheritedNear(all []*line, s span, kept []bool) (keys []lines.Key) {
	reach := len(s.text) + 1
	for i := max(0, s.from-reach); i < min(len(all), s.to+reach); i++ {
		if all[i].inherited > 0 && (i < s.from || i >= s.to || !kept[i-s.from]) {
			keys = append(keys, all[i].key)
		}
	}
	return keys
}
