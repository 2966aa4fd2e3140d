package replay

import (
	"cmp"

	"github.com/git-ctx/ctx/internal/system/lines"
)

// A cause is why a line is not in the replayed file.
type cause uint8

const (
	lost      cause = iota + 1 // something unknown took it out
	withdrawn                  // an author took it out
	undone                     // an author took it back, and wrote nothing in its place
	unplaced                   // its place was never found
)

// A grave is an author's line that is not in the replayed file, among the
// neighbours that it had.
type grave struct {
	file  *File
	lines []*line
	at    int
	cause cause
}

// A foreignLine is someone else's uncommitted line that left its file.
type foreignLine struct {
	file  *File
	seen  int
	cause cause // 0 if the line was only ever shown
	early bool  // it left before the parent commit, so it may be old history
}

// isHearsay reports whether the line may be boilerplate, or an author's own after a formatter.
func (l foreignLine) isHearsay() bool { return l.cause == 0 }

func essenceKey(l *line) lines.Key {
	return lines.KeyOf(lines.Essence(l.text))
}

// bury remembers that all[at] is no longer in the file.
func (f *File) bury(all []*line, at int, why cause) {
	t, l := f.tree, all[at]
	switch {
	case l.author != nil:
		t.graves = append(t.graves, grave{f, all, at, why})
		for _, key := range []lines.Key{l.key, essenceKey(l)} {
			f.written[key] = cmp.Or(f.written[key], len(t.graves))
		}
	case l.isForeign() && !lines.Stock(l.text) && f.inParent(l.key) == 0 && f.written[essenceKey(l)] == 0:
		t.foreign[l.key] = append(t.foreign[l.key], foreignLine{f, l.seen, why, !t.late})
	}
}

// undo marks the graves from first on as those of abandoned work, unless git may
// have kept a copy of it.
func (t *Tree) undo(first int) {
	for i := first; i < len(t.graves); i++ {
		if g := &t.graves[i]; g.lines[g.at].author.ID >= t.stored {
			g.cause = undone
		}
	}
}

// disownRetyped takes from authors the foreign lines that they only put back,
// or moved from one place to another.
func (t *Tree) disownRetyped(f *File) {
	for j, l := range f.lines {
		gone := t.foreign[l.key]
		if l.author == nil || len(gone) == 0 || gone[0].isHearsay() && (lines.Stock(l.text) || gone[0].file.written[essenceKey(l)] > 0) {
			continue
		}
		for len(gone) > 0 && gone[0].early && !l.author.Early {
			gone = gone[1:]
		}
		if t.foreign[l.key] = gone; len(gone) == 0 {
			continue
		}
		if first := gone[0]; first.seen <= l.author.ID || first.cause == withdrawn && first.file != f {
			f.lines[j], t.foreign[l.key] = &line{text: l.text, key: l.key, inherited: elsewhere}, gone[1:]
		}
	}
}
