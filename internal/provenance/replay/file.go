package replay

import (
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/system/lines"
)

// A File is the replay's idea of one file at one moment.
type File struct {
	tree      *Tree
	path      string
	change    *Change // nil if the commit leaves the file alone
	loaded    bool
	queue     []func(*File) // edits put off until the file is loaded
	mentioned []string      // text that they write

	parent     lines.Text
	parentKeys map[lines.Key]int
	// lines is replaced and never changed in place, because graves share it.
	lines      []*line
	verified   *Author // the act before which the content was last known for sure
	stale      bool    // an early edit seems to be in the parent already
	pastParent bool

	last     *Author
	written  map[lines.Key]int // for the key and the essence of each author's line that left, its first grave, from 1
	removals map[lines.Key][]removal
}

type line struct {
	text   string
	key    lines.Key
	author *Author // nil unless a call wrote the line
	fate   Fate
	// inherited is the line's number in the parent, or elsewhere if it is from
	// some other file of the parent. It is zero for a new line.
	inherited int
	seen      int     // the ID of the first act that found the line as it is
	wrote     string  // what the author wrote, once the line is altered
	replaced  []*line // the lines in whose place the author wrote it
}

const elsewhere = -1

// isForeign reports whether the line is uncommitted work that is no author's.
func (l *line) isForeign() bool {
	return l.author == nil && l.inherited == 0
}

func (f *File) load() *File {
	if f.loaded {
		return f
	}
	f.loaded, f.written, f.removals = true, map[lines.Key]int{}, map[lines.Key][]removal{}
	if f.change != nil {
		f.parent = lines.NewText(f.change.Old)
	} else {
		f.parent = lines.NewText(f.tree.content(f.path))
	}
	f.lines = f.parentLines()
	for _, edit := range f.queue {
		edit(f)
	}
	f.queue = nil
	return f
}

func (f *File) parentLines() []*line {
	all := unowned(f.parent, 0)
	for i, l := range all {
		l.inherited = i + 1
	}
	return all
}

// inParent returns how many of the parent's lines have a key.
func (f *File) inParent(key lines.Key) int {
	if f.parentKeys == nil {
		f.parentKeys = lines.Count(f.parent.Keys)
	}
	return f.parentKeys[key]
}

func unowned(text lines.Text, seen int) []*line {
	slab, all := make([]line, len(text.Lines)), make([]*line, len(text.Lines))
	for i := range slab {
		slab[i] = line{text: strings.TrimSuffix(text.Lines[i], "\r"), key: text.Keys[i], seen: seen}
		all[i] = &slab[i]
	}
	return all
}

func textOf(all []*line) lines.Text {
	text := lines.Text{Lines: make([]string, len(all)), Keys: make([]lines.Key, len(all))}
	for i, l := range all {
		text.Lines[i], text.Keys[i] = l.text, l.key
	}
	return text
}

// touch notes that an author acted on the file.
func (f *File) touch(by *Author) {
	if f.tree.late = !by.Early; !by.Passive {
		f.last = by
	}
	if by.Early || f.pastParent {
		return
	}
	// The parent was committed before this act. What early edits did to a parent
	// that already had them would only mislead.
	if f.pastParent = true; f.stale && f.verified != by {
		f.adopt(f.parent, by.ID)
	}
	f.spend()
}

// Restore puts back the parent's version, over one of which parts were shown.
func (f *File) Restore(by *Author, shown map[lines.Key]int) {
	if len(f.parent.Lines) == 0 {
		return // git leaves an untracked file alone
	}
	f.stale = false
	f.loseShown(by, shown, lines.Count(textOf(f.lines).Keys))
	buried := len(f.tree.graves)
	f.adopt(f.parent, by.ID)
	f.tree.undo(buried)
	f.spend()
}

// Observe adopts the content that an author found before it acted.
func (f *File) Observe(by *Author, content string) {
	f.verified, f.stale = by, false
	if !f.holds(content) {
		f.adopt(lines.NewText(lines.Split(content)), by.ID)
	}
}

func (f *File) holds(content string) bool {
	for _, l := range f.lines {
		rest, ok := strings.CutPrefix(content, l.text)
		if !ok || rest != "" && rest[0] != '\n' {
			return false
		}
		content = strings.TrimPrefix(rest, "\n")
	}
	return content == ""
}

// Write replaces the whole file.
func (f *File) Write(by *Author, content string) {
	f.touch(by)
	f.rewrite(by, []span{{to: len(f.lines), text: lines.Split(content), blind: true}})
}

// Filter replaces the file with a function of its lines.
func (f *File) Filter(by *Author, filter func([]string) []string) {
	f.touch(by)
	before := textOf(f.lines).Lines
	if after := filter(before); !slices.Equal(before, after) && f.tree.mayGrow(size(after)-size(before)) {
		f.rewrite(by, []span{{to: len(f.lines), text: after, blind: true}})
	}
}

func size(text []string) (bytes int) {
	for _, line := range text {
		bytes += len(line) + 1
	}
	return bytes
}

// Append adds text at the end of the file.
func (f *File) Append(by *Author, text string) {
	f.touch(by)
	f.rewrite(by, []span{{from: len(f.lines), to: len(f.lines), text: lines.Split(text)}})
}

// receive takes another file's lines. Those of the parent go to copier, if any.
func (f *File) receive(source *File, copier *Author) {
	source.spend()
	for i := range f.lines {
		f.bury(f.lines, i, lost)
	}
	f.lines = slices.Clone(source.lines)
	for i, l := range f.lines {
		clone := *l
		if l.inherited != 0 {
			clone.author, clone.inherited = copier, elsewhere
		}
		if l.author != nil {
			clone.fate = max(l.fate, Moved)
		}
		f.lines[i] = &clone
	}
}
