// Package replay applies an agent's edits to the parent's version of each file,
// keeping an author for every line, and then reads the result against the
// committed version.
//
// A log never tells the whole story: people, formatters and git change files
// between edits. Wherever the true content is known the replay adopts it, and
// lines that it cannot account for have no author. Lines that drop out of a file
// are remembered, because they may come back or turn up elsewhere.
package replay

import (
	"path"

	"github.com/git-ctx/ctx/internal/system/lines"
)

// An Author is one act of one call.
type Author struct {
	ID int // grows with time
	// Early is set unless the act is known to be later than the parent commit,
	// which may therefore hold its work already.
	Early bool
	// Observed marks the logged effect of a command, which may be a formatter.
	Observed bool
	// Pending marks an act that may have been refused.
	Pending bool
	// Awaited marks a pending act that a person may yet decline.
	Awaited bool
	// Doubtful marks an act on another copy of the files.
	Doubtful bool
	// Passive marks an act that writes nothing of its own, such as a checkout.
	Passive bool
}

// A Change is what the commit does to one file.
type Change struct {
	Path, OldPath  string
	Old, New       []string
	Added, Removed []int
}

// A Tree is the files of a repository, and any others that edits name.
type Tree struct {
	changed   []*File
	unchanged []*File
	byPath    map[string]*File
	below     map[string][]string // folder to the known paths in it, at any depth
	content   func(path string) []string
	graves    []grave
	foreign   map[lines.Key][]foreignLine
	takenOut  map[lines.Key]int // the ID of the last act that took out such a line
	growth    int               // bytes that replacements have added
	stored    int               // git may have a copy of what acts with a lower ID wrote
	late      bool              // the latest act is known to be after the parent commit
}

// NewTree starts from the parent's version of each change. content returns a
// file that the commit has but does not change, and nil for any other path.
func NewTree(changes []Change, content func(path string) []string) *Tree {
	t := &Tree{
		byPath:   make(map[string]*File, len(changes)),
		below:    map[string][]string{},
		content:  content,
		takenOut: map[lines.Key]int{},
		foreign:  map[lines.Key][]foreignLine{},
	}
	for i := range changes {
		file := &File{tree: t, path: changes[i].Path, change: &changes[i]}
		t.changed = append(t.changed, file)
		t.register(file.path, file)
	}
	for _, file := range t.changed {
		if old := file.change.OldPath; old != "" && t.byPath[old] == nil {
			t.register(old, file)
		}
	}
	return t
}

func (t *Tree) register(name string, file *File) {
	t.byPath[name] = file
	for child, dir := name, path.Dir(name); dir != child; child, dir = dir, path.Dir(dir) {
		t.below[dir] = append(t.below[dir], name)
	}
}

func (t *Tree) file(name string) *File {
	file := t.byPath[name]
	if file == nil {
		file = &File{tree: t, path: name}
		t.unchanged = append(t.unchanged, file)
		t.register(name, file)
	}
	return file
}

// mayGrow reports whether the files have room for more. Replacements that feed
// on each other's output would otherwise double a file again and again.
func (t *Tree) mayGrow(bytes int) bool {
	const maxGrowth = 16 << 20
	if bytes > maxGrowth-t.growth {
		return false
	}
	t.growth += max(0, bytes)
	return true
}

// Edit applies edit to a file. For a file that the commit does not change, the
// work is put off until the file turns out to matter.
func (t *Tree) Edit(name string, edit func(*File)) {
	file := t.file(name)
	if file.change == nil && !file.loaded {
		file.queue = append(file.queue, edit)
		return
	}
	edit(file.load())
}

// Store notes that git took a copy of the work tree before the act with an ID.
func (t *Tree) Store(id int) { t.stored = id }

// Files returns the known paths that name stands for: itself, or those below it.
func (t *Tree) Files(name string) []string {
	if t.byPath[name] != nil {
		return []string{name}
	}
	return t.below[name]
}

// Delete removes a file, of which the author may have been shown some lines.
func (t *Tree) Delete(by *Author, name string, shown func() map[lines.Key]int) {
	t.Edit(name, func(f *File) {
		if f.path != name {
			f.touch(by) // the old name of a renamed file, whose lines live on
			return
		}
		if f.change != nil && len(f.change.New) > 0 { // it is made again
			f.loseShown(by, shown(), lines.Count(textOf(f.lines).Keys))
		}
		f.Write(by, "")
	})
}

// Move renames a file, or a folder, as mv does.
func (t *Tree) Move(by *Author, from, to string) {
	t.transfer(from, to, func(source, target *File) {
		target.touch(by)
		if source != target {
			target.receive(source, nil)
			source.touch(by)
			source.noteRemoved(by, source.lines, false)
			source.lines = nil
		}
	})
}

// Copy copies a file, or a folder, as cp does.
func (t *Tree) Copy(by *Author, from, to string) {
	t.transfer(from, to, func(source, target *File) {
		// An early copy onto a file of the parent took a version that is unknown now.
		if source != target && (!by.Early || len(target.parent.Lines) == 0) {
			target.touch(by)
			target.receive(source, by)
		}
	})
}

// transfer calls do for each known file that goes from one name to the other.
func (t *Tree) transfer(from, to string, do func(source, target *File)) {
	if inside := path.Join(to, path.Base(from)); len(t.Files(inside)) > 0 {
		to = inside
	}
	rests := map[string]bool{}
	for _, root := range []string{from, to} {
		for _, name := range t.Files(root) {
			if root == "." || rests[name[len(root):]] {
				continue
			}
			rest := name[len(root):]
			rests[rest] = true
			if root == from || t.byPath[name].change != nil && (rest == "" || t.byPath[from] == nil) {
				do(t.file(from+rest).load(), t.file(to+rest).load())
			}
		}
	}
	if len(rests) == 0 && t.content(from) != nil {
		do(t.file(from).load(), t.file(to).load())
	}
}

// Changes reports whether the commit changes a file.
func (t *Tree) Changes(name string) bool {
	return t.byPath[name] != nil && t.byPath[name].change != nil
}

// Deletes reports whether the commit leaves nothing under a file's name.
func (t *Tree) Deletes(name string) bool {
	file := t.byPath[name]
	return t.Changes(name) && (len(file.change.New) == 0 || file.path != name)
}

// Lines returns what a file holds at this point of the replay.
func (t *Tree) Lines(name string) []string {
	return textOf(t.file(name).load().lines).Lines
}
