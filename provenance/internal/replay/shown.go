package replay

import (
	"slices"

	"github.com/git-ctx/ctx/provenance/internal/lines"
)

// WriteOver is [File.Write] by an author who had been shown parts of the file,
// as counts of lines. Lines that were there already do not become the author's.
func (f *File) WriteOver(by *Author, content string, shown map[lines.Key]int) {
	f.touch(by)
	before := f.lines
	f.Write(by, content)
	found := f.foundAgain(by, before, shown)
	if len(shown) > 0 {
		f.loseShown(by, shown, lines.Count(textOf(slices.Concat(before, f.lines)).Keys))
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
func (f *File) OfferOver(by *Author, content string, shown map[lines.Key]int) {
	hunk, known := Hunk{New: lines.Split(content)}, lines.Count(textOf(f.lines).Keys)
	for _, text := range hunk.New {
		if key := lines.KeyOf(text); known[key] < shown[key] && !lines.Stock(text) && !f.withdrew[key] {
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
		if known[key] == 0 && f.inParent(key) == 0 && !f.withdrew[key] && len(f.tree.foreign[key]) == 0 {
			f.tree.foreign[key] = []foreignLine{{file: f, seen: by.ID, early: by.Early}}
		}
	}
}

// foundAgain marks the lines just written that were shown, though the replay did
// not have them before. Boilerplate counts only next to such a line.
func (f *File) foundAgain(by *Author, before []*line, shown map[lines.Key]int) []bool {
	found, known := make([]bool, len(f.lines)), lines.Count(textOf(before).Keys)
	take := func(j int) bool {
		l := f.lines[j]
		if found[j] || l.author != by || known[l.key] >= shown[l.key] {
			return false
		}
		found[j] = true
		known[l.key]++
		return true
	}
	for j, l := range f.lines {
		if j > 0 && found[j-1] || !lines.Stock(l.text) && !f.withdrew[l.key] {
			for k := j; k >= 0 && take(k); {
				k--
			}
		}
	}
	return found
}
