package provenance_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/provenance"
)

const root = "/home/dev/shop"

var epoch = time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)

// A detail is how much an agent's log says about an edit.
type detail int

const (
	withBefore detail = iota // the whole file as the edit found it
	withHunks                // a diff
	bare                     // only the tool's arguments
)

func (d detail) String() string { return [...]string{"before", "hunks", "bare"}[d] }

type files map[string]string

// A world is a work tree in which agents, who leave a log, and a person, who
// does not, change files.
type world struct {
	detail       detail
	parent, tree files
	renamed      map[string]string // new path to old
	input        provenance.Input
	now          time.Time
	session      int
	calls        int
}

func newWorld(d detail, parent files) *world {
	w := &world{detail: d, tree: files{}, now: epoch}
	maps.Copy(w.tree, parent)
	w.input.Roots = []string{root}
	w.input.Unchanged = func(path string) []string {
		if content, tracked := w.parent[path]; tracked && content == w.tree[path] {
			return split(content)
		}
		return nil
	}
	w.input.Uncommitted = func(path string) []string { return split(w.tree[path]) }
	w.commit()
	w.as(0)
	return w
}

// commit makes the work tree the parent.
func (w *world) commit() {
	w.parent, w.renamed = maps.Clone(w.tree), map[string]string{}
	w.input.Since, w.input.Modified = w.tick(), map[string]time.Time{}
}

func (w *world) tick() time.Time {
	w.now = w.now.Add(10 * time.Second)
	return w.now
}

// as makes a session the one that acts.
func (w *world) as(session int) {
	for w.session = session; len(w.input.Sessions) <= session; {
		w.input.Sessions = append(w.input.Sessions, provenance.Session{Agent: "demo", ID: fmt.Sprint("s", len(w.input.Sessions))})
	}
}

// call logs a call, which takes a second, and returns it for the test to adjust.
func (w *world) call(call provenance.Call) *provenance.Call {
	w.calls++
	session := &w.input.Sessions[w.session]
	call.Dir, call.Outcome, call.Ended = root, provenance.Succeeded, w.tick().Add(time.Second)
	session.Steps = append(session.Steps, provenance.Step{ID: fmt.Sprint("c", w.calls), Kind: provenance.ToolCall, Time: w.now, Call: &call})
	return &call
}

func (w *world) logEdit(edit provenance.Edit, path, after string) *provenance.Call {
	before := w.tree[path]
	switch edit.Path = root + "/" + path; w.detail {
	case withBefore:
		edit.Before = new(strings.ReplaceAll(before, "\r\n", "\n"))
	case withHunks:
		edit.Hunks = hunks(split(before), split(after))
	case bare:
	}
	w.tree[path] = after
	return w.call(provenance.Call{Action: provenance.ActionEdit, Target: edit.Path, Edits: []provenance.Edit{edit}})
}

func (w *world) write(path, content string) *provenance.Call {
	return w.logEdit(provenance.Edit{Op: provenance.OpWrite, New: content}, path, content)
}

func (w *world) replace(path, old, new string) *provenance.Call {
	edit := provenance.Edit{Op: provenance.OpReplace, Old: old, New: new, All: strings.Count(w.tree[path], old) > 1}
	return w.logEdit(edit, path, mustReplace(w.tree[path], old, new))
}

// run logs a command, which leaves the given files changed; "" removes one.
func (w *world) run(command string, changed files) *provenance.Call {
	call := w.call(provenance.Call{Action: provenance.ActionCommand, Target: command})
	for path, content := range changed {
		w.put(path, content, w.now.Add(time.Second/2))
	}
	return call
}

// observe is like run for an agent that logs what its commands change.
func (w *world) observe(command, path, content string) {
	edit := provenance.Edit{Op: provenance.OpPatch, Path: root + "/" + path, Observed: true, Hunks: hunks(split(w.tree[path]), split(content))}
	w.run(command, files{path: content}).Edits = []provenance.Edit{edit}
}

// save is a person, or a formatter, writing a file.
func (w *world) save(path, content string) { w.put(path, content, w.tick()) }

// change is a person replacing text in a file.
func (w *world) change(path, old, new string) { w.save(path, mustReplace(w.tree[path], old, new)) }

func (w *world) put(path, content string, modified time.Time) {
	w.tree[path], w.input.Modified[path] = content, modified
	if content == "" {
		delete(w.tree, path)
	}
}

func mustReplace(content, old, new string) string {
	if !strings.Contains(content, old) {
		panic(fmt.Sprintf("no %q in %q", old, content))
	}
	return strings.ReplaceAll(content, old, new)
}

func (w *world) changes() []provenance.Change {
	all := maps.Clone(w.parent)
	maps.Copy(all, w.tree)
	for _, old := range w.renamed {
		delete(all, old)
	}
	var changes []provenance.Change
	for _, path := range slices.Sorted(maps.Keys(all)) {
		old, renamed := w.renamed[path]
		if !renamed {
			old = path
		}
		if renamed || w.parent[old] != w.tree[path] {
			change := changeOf(path, w.parent[old], w.tree[path])
			if renamed {
				change.OldPath = old
			}
			changes = append(changes, change)
		}
	}
	return changes
}

func (w *world) attribute() provenance.Result {
	w.input.Changes = w.changes()
	return provenance.Attribute(w.input)
}

// sources returns each changed file's sources, as a reader of the note sees them.
func (w *world) sources() map[string][]provenance.Source {
	claims, sources := w.attribute().Claims, map[string][]provenance.Source{}
	for _, change := range w.input.Changes {
		sources[change.Path] = provenance.Resolve(change, claims)
	}
	return sources
}

// picture draws a letter a line: A, E or C for an origin, and a dot for any other.
func picture(sources []provenance.Source) string {
	var letters strings.Builder
	for _, source := range sources {
		if source.Origin.Credited() {
			letters.WriteString(strings.ToUpper(string(source.Origin[:1])))
		} else {
			letters.WriteByte('.')
		}
	}
	return letters.String()
}

func split(content string) []string {
	if content == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(content, "\n"), "\n")
}

// changeOf uses a file's content as its blob id.
func changeOf(path, before, after string) provenance.Change {
	change := provenance.Change{Path: path, Blob: after, OldBlob: before, Old: split(before), New: split(after)}
	if before != "" {
		change.OldPath = path
	}
	i, j := 0, 0
	for _, line := range diff(change.Old, change.New) {
		switch line[0] {
		case '-':
			change.Removed, i = append(change.Removed, i), i+1
		case '+':
			change.Added, j = append(change.Added, j), j+1
		default:
			i, j = i+1, j+1
		}
	}
	return change
}

// diff is the textbook algorithm, independent of the one under test.
func diff(a, b []string) (script []string) {
	common := make([][]int, len(a)+1)
	for i := len(a); i >= 0; i-- {
		common[i] = make([]int, len(b)+1)
		for j := len(b) - 1; j >= 0 && i < len(a); j-- {
			if common[i][j] = max(common[i+1][j], common[i][j+1]); a[i] == b[j] {
				common[i][j] = common[i+1][j+1] + 1
			}
		}
	}
	for i, j := 0, 0; i < len(a) || j < len(b); {
		switch {
		case i < len(a) && j < len(b) && a[i] == b[j]:
			script, i, j = append(script, " "+a[i]), i+1, j+1
		case j == len(b) || i < len(a) && common[i+1][j] >= common[i][j+1]:
			script, i = append(script, "-"+a[i]), i+1
		default:
			script, j = append(script, "+"+b[j]), j+1
		}
	}
	return script
}

// hunks returns a unified diff with two lines of context.
func hunks(a, b []string) (all []provenance.Hunk) {
	script, open := diff(a, b), false
	oldLine, newLine := 1, 1
	for n, line := range script {
		near := slices.ContainsFunc(script[max(0, n-2):min(len(script), n+3)], func(l string) bool { return l[0] != ' ' })
		if near && !open {
			all = append(all, provenance.Hunk{OldStart: oldLine, NewStart: newLine})
		}
		if open = near; open {
			all[len(all)-1].Lines = append(all[len(all)-1].Lines, strings.TrimSuffix(line, "\r"))
		}
		if line[0] != '+' {
			oldLine++
		}
		if line[0] != '-' {
			newLine++
		}
	}
	return all
}
