package replay

import (
	"math"
	"strings"

	"github.com/git-ctx/ctx/internal/system/lines"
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
	unexplained, inNewFiles := t.unexplained()
	if len(unexplained) == 0 {
		return
	}
	for _, f := range t.unchanged {
		var now []string
		mentioned := f.mentionsAny(unexplained)
		if mentioned {
			now = uncommitted(f.path)
		}
		if now != nil {
			f.load().spend()
			f.adopt(lines.NewText(now), math.MaxInt)
		} else if (mentioned || inNewFiles) && f.wasMoved(unexplained) {
			for i := range f.lines {
				f.bury(f.lines, i, lost)
			}
		}
	}
}

// unexplained returns the telling lines that the commit adds and nothing explains.
func (t *Tree) unexplained() (unexplained map[lines.Key]bool, inNewFiles bool) {
	unexplained = map[lines.Key]bool{}
	for _, f := range t.changed {
		for _, j := range f.change.Added {
			if text := f.change.New[j]; (!f.loaded || f.lines[j].isForeign()) && !lines.Stock(text) {
				unexplained[lines.KeyOf(text)], inNewFiles = true, inNewFiles || f.change.OldPath == ""
			}
		}
	}
	return unexplained, inNewFiles
}

// mentionsAny reports whether enough of the file's new text is unexplained elsewhere to have been moved.
func (f *File) mentionsAny(unexplained map[lines.Key]bool) bool {
	found := 0
	for _, text := range f.mentioned {
		for line := range strings.Lines(text) {
			if unexplained[lines.KeyOf(line)] {
				found++
			}
		}
	}
	return found >= fewLines
}

// wasMoved reports whether authors made the file, and most of its lines are unexplained in others.
func (f *File) wasMoved(unexplained map[lines.Key]bool) bool {
	if !f.loaded && f.tree.content(f.path) != nil || len(f.load().parent.Lines) > 0 {
		return false
	}
	found, total := 0, 0
	for _, l := range f.lines {
		if unexplained[l.key] {
			found++
		}
		if !lines.Stock(l.text) {
			total++
		}
	}
	return 4*found >= 3*total
}
