package replay

import (
	"math"
	"slices"

	"github.com/git-ctx/ctx/internal/system/lines"
)

// A Credit names the author of a committed line, if it has one.
type Credit struct {
	Author *Author
	Fate   Fate
	Wrote  string // what the author wrote, if the line was altered
	// Foreign marks a new line without an author. Acts with an ID below Seen did
	// not find it in the file.
	Foreign bool
	Seen    int
}

// A Verdict is what the replay makes of one change.
type Verdict struct {
	// Lines has a credit for each committed line, added or not. It is nil if
	// no author had to do with the file.
	Lines    []Credit
	Removers []*Author // for each removed line, the author that took it out, if any
	Last     *Author   // the last to act on the file
}

// Finish reads the replayed files against the committed ones, and returns a
// verdict for each change. Uncommitted is as for [Tree.buryStrays], and onDisk
// returns a file as it is at the commit or later.
func (t *Tree) Finish(uncommitted, onDisk func(name string) []string) []Verdict {
	exact := make([]bool, len(t.changed))
	for i, f := range t.changed {
		if f.loaded {
			f.spend()
			f.spendRemovals()
			exact[i] = f.commit()
		}
	}
	t.buryStrays(uncommitted)
	var buried map[*line]cause
	if len(t.graves) > 0 {
		buried = t.reviveAll()
	}
	abandoned := t.dropAbandoned(buried, onDisk)
	verdicts := make([]Verdict, len(t.changed))
	for i, f := range t.changed {
		if f.loaded {
			t.disownRetyped(f)
			verdicts[i] = f.verdict(exact[i], abandoned)
		}
	}
	return verdicts
}

// spendRemovals forgets the early removals that the parent has had: it has no more
// of such lines than the replay is left with.
func (f *File) spendRemovals() {
	if len(f.removals) == 0 {
		return
	}
	left := lines.Count(textOf(f.lines).Keys)
	for key, removals := range f.removals {
		if left[key] >= f.inParent(key) {
			f.removals[key] = slices.DeleteFunc(removals, func(r removal) bool { return r.by.Early })
		}
	}
}

// commit adopts the committed content, and reports whether the replay had it.
func (f *File) commit() bool {
	if slices.EqualFunc(f.lines, f.change.New, func(l *line, text string) bool { return l.text == text }) {
		f.lines = slices.Clone(f.lines) // what follows changes it in place
		return true
	}
	committed := lines.NewText(f.change.New)
	exact := slices.EqualFunc(f.lines, committed.Keys, func(l *line, key lines.Key) bool { return l.key == key })
	f.adopt(committed, math.MaxInt)
	return exact
}

// reviveAll returns the lines that stay buried.
func (t *Tree) reviveAll() map[*line]cause {
	s := t.newSearch()
	// Files that authors worked on have the first call on their own lines.
	var others []*File
	for _, f := range t.changed {
		if f.loaded {
			s.revive(f)
		} else if slices.ContainsFunc(f.change.Added, func(j int) bool {
			return s.byEssence[essenceKey(&line{text: f.change.New[j]})] != nil
		}) {
			others = append(others, f)
		}
	}
	for _, f := range others {
		f.load().commit()
		s.revive(f)
	}
	return s.causes
}

func (f *File) verdict(exact bool, abandoned map[*Author]bool) Verdict {
	verdict := Verdict{Lines: make([]Credit, len(f.lines)), Removers: make([]*Author, len(f.change.Removed)), Last: f.last}
	for j, l := range f.lines {
		if l.author != nil {
			verdict.Lines[j] = Credit{Author: l.author, Fate: l.fate, Wrote: l.wrote}
		} else if l.isForeign() {
			verdict.Lines[j] = Credit{Foreign: true, Seen: l.seen}
		}
	}
	proven := map[*Author]bool{}
	for _, j := range f.change.Added {
		proven[verdict.Lines[j].Author] = true
	}
	for n, i := range f.change.Removed {
		key := f.parent.Keys[i]
		if last := len(f.removals[key]) - 1; last >= 0 {
			r := f.removals[key][last]
			verdict.Removers[n], f.removals[key] = r.by, f.removals[key][:last]
			proven[r.by] = proven[r.by] || !r.unsure || exact
		}
	}
	for n, by := range verdict.Removers {
		if !proven[by] || abandoned[by] {
			verdict.Removers[n] = nil
		}
	}
	return verdict
}
