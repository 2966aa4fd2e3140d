package replay

import (
	"math"
	"strings"

	"github.com/git-ctx/ctx/provenance/internal/lines"
)

// Mention notes text that an author put in a file since the parent commit. It
// tells, without loading the file, whether the file is worth loading.
func (t *Tree) Mention(name, text string) {
	if file := t.file(name); file.change == nil {
		file.mentioned = append(file.mentioned, text)
	}
}

// buryStrays looks for authors' lines that have left files which the commit does
// not change. Uncommitted returns such a file as it is now, or nil if that is unknown.
func (t *Tree) buryStrays(uncommitted func(name string) []string) {
	if len(t.unchanged) == 0 {
		return
	}
	homes, inNewFiles := t.unexplained()
	if len(homes) == 0 {
		return
	}
	for _, f := range t.unchanged {
		var now []string
		if f.mentionsAny(homes) {
			now = uncommitted(f.path)
		}
		if now != nil {
			f.load().spend()
			f.adopt(lines.NewText(now), math.MaxInt)
		} else if inNewFiles && f.wasRenamed(homes) {
			for i := range f.lines {
				f.bury(f.lines, i, lost)
			}
		}
	}
}

// unexplained maps each telling line that nothing explains to its file.
func (t *Tree) unexplained() (homes map[lines.Key]*File, inNewFiles bool) {
	homes = map[lines.Key]*File{}
	for _, f := range t.changed {
		for _, j := range f.change.Added {
			if text := f.change.New[j]; (!f.loaded || f.lines[j].isForeign()) && !lines.Stock(text) {
				homes[lines.KeyOf(text)], inNewFiles = f, inNewFiles || f.change.OldPath == ""
			}
		}
	}
	return homes, inNewFiles
}

// mentionsAny reports whether enough of the file's new text is in homes to have been moved there.
func (f *File) mentionsAny(homes map[lines.Key]*File) bool {
	found := 0
	for _, text := range f.mentioned {
		for line := range strings.Lines(text) {
			if homes[lines.KeyOf(line)] != nil {
				found++
			}
		}
	}
	return found >= fewLines
}

// wasRenamed reports whether authors made the file, and most of its lines are in one new file.
func (f *File) wasRenamed(homes map[lines.Key]*File) bool {
	if !f.loaded && f.tree.content(f.path) != nil || len(f.load().parent.Lines) > 0 {
		return false
	}
	found, total, most := map[*File]int{}, 0, 0
	for _, l := range f.lines {
		if lines.Stock(l.text) {
			continue
		}
		total++
		if home := homes[l.key]; home != nil && home.change.OldPath == "" {
			found[home]++
			most = max(most, found[home])
		}
	}
	return 4*most >= 3*total
}
