package replay

import (
	"slices"

	"github.com/git-ctx/ctx/internal/system/lines"
)

// Shown is what an author saw of a file.
type Shown struct {
	Lines map[lines.Key]int
	// Untold means that it also saw text that the log does not have, so that any
	// line that it writes may have been there already.
	Untold bool
}

// WriteOver is [File.Write] by an author who had been shown parts of the file.
// Lines that were there already do not become the author's.
func (f *File) WriteOver(by *Author, content string, shown Shown) {
	f.touch(by)
	before, buried := f.lines, len(f.tree.graves)
	f.Write(by, content)
	found := f.foundAgain(by, before, shown, buried)
	if len(shown.Lines) > 0 {
		f.loseShown(by, shown.Lines, lines.Count(textOf(slices.Concat(before, f.lines)).Keys))
	}
	if !slices.Contains(found, true) {
		return
	}
	// A formatter or a person may have made them from lines that the replay knows.
	derived := follow(f.relate(before, textOf(f.lines)), before, by.ID)
	for j := range found {
		if found[j] {
			f.lines[j] = derived[j]
		}
	}
}

// OfferOver is [File.Offer] for text that may be the whole file, by an author who
// had been shown parts of it.
func (f *File) OfferOver(by *Author, content string, shown Shown) {
	hunk, known := Hunk{New: lines.Split(content)}, lines.Count(textOf(f.lines).Keys)
	for _, text := range hunk.New {
		if key := lines.KeyOf(text); (shown.Untold || known[key] < shown.Lines[key]) && !lines.Stock(text) && f.written[key] == 0 {
			hunk.Old = append(hunk.Old, text)
			known[key]++
		}
	}
	f.Offer(by, hunk)
}

// loseShown remembers the lines that were shown and that the replay never had, now
// that an act has wiped them out. The agent may notice, and type them back.
func (f *File) loseShown(by *Author, shown, known map[lines.Key]int) {
	for key := range shown {
		if known[key] == 0 && f.inParent(key) == 0 && f.written[key] == 0 && len(f.tree.foreign[key]) == 0 {
			f.tree.foreign[key] = []foreignLine{{file: f, seen: by.ID, early: by.Early}}
		}
	}
}

// foundAgain marks the lines just written that were shown, though the replay did
// not have them before. Boilerplate counts only next to such a line, and what is
// in the graves before buried was an author's own.
func (f *File) foundAgain(by *Author, before []*line, shown Shown, buried int) []bool {
	found, known := make([]bool, len(f.lines)), lines.Count(textOf(before).Keys)
	own := func(l *line) bool {
		grave := f.written[essenceKey(l)]
		return 0 < grave && grave <= buried && !lines.Stock(l.text)
	}
	take := func(j int) bool {
		l := f.lines[j]
		if found[j] || l.author != by || !shown.Untold && known[l.key] >= shown.Lines[l.key] || own(l) {
			return false
		}
		found[j] = true
		known[l.key]++
		return true
	}
	for j, l := range f.lines {
		if j > 0 && found[j-1] || !lines.Stock(l.text) {
			for k := j; k >= 0 && take(k); {
				k--
			}
		}
	}
	return found
}
