// Package notetree reads and writes the trees and refs in which git keeps notes.
// It knows nothing of what a note says.
//
// A note's path is its commit's id, cut into folders of two digits to any depth.
// Git changes that depth as it likes, and one commit can have a note at several.
package notetree

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
)

const (
	// folderDigits is the length of a folder's name.
	folderDigits = 2
	// maxObjectSize bounds a commit or tree of a notes ref.
	maxObjectSize = 256 << 20

	fileMode   = "100644"
	folderMode = "40000"
)

// A Tip is one commit of a notes ref. The zero Tip is a ref that does not exist.
type Tip struct {
	Commit, Tree, Parent, Message string
}

// An Entry is one stored copy of a note.
type Entry struct{ Path, Blob string }

// A Reader reads any number of notes through at most one git process. It is not
// safe for concurrent use.
type Reader struct {
	repo    *git.Repo
	loose   *git.Loose
	start   func() (*git.Objects, error)
	objects *git.Objects // nil until an object is not loose
	trees   map[string]tree
}

// A tree gives the raw id of each note and of each folder, by name.
type tree struct {
	notes, folders map[string]string
	data           string
}

// A treeEntry has a raw id.
type treeEntry struct{ mode, name, id string }

// Open returns a reader, which the caller must close. It does no I/O.
func Open(ctx context.Context, repo *git.Repo) *Reader {
	start := func() (*git.Objects, error) { return repo.Objects(ctx) }
	return &Reader{repo: repo, loose: repo.Loose(), start: start, trees: map[string]tree{}}
}

// Close ends the reader's process.
func (r *Reader) Close() error {
	if r.objects == nil {
		return nil
	}
	return r.objects.Close()
}

// tryLoose reads an object from its file, or else makes sure that git is running.
func (r *Reader) tryLoose(name string, limit int64) (object git.Object, found bool, err error) {
	if r.objects == nil {
		if object, found = r.loose.Get(name, limit); !found {
			r.objects, err = r.start()
		}
	}
	return object, found, err
}

func (r *Reader) get(name string, limit int64) (git.Object, error) {
	if object, found, err := r.tryLoose(name, limit); found || err != nil {
		return object, err
	}
	return r.objects.Get(name, limit)
}

// Tip returns the commit that a ref or an id names now.
func (r *Reader) Tip(name string) (Tip, error) {
	if name == "" {
		return Tip{}, nil
	}
	object, err := r.get(name, maxObjectSize)
	if errors.Is(err, git.ErrMissing) {
		return Tip{}, nil
	}
	if err != nil {
		return Tip{}, err
	}
	if object.Type != "commit" {
		return Tip{}, fmt.Errorf("%s names a %s, not a commit of notes", name, object.Type)
	}
	header, message, _ := strings.Cut(string(object.Data), "\n\n")
	tip := Tip{Commit: object.ID, Message: message}
	for line := range strings.SplitSeq(header, "\n") {
		switch key, value, _ := strings.Cut(line, " "); {
		case key == "tree" && tip.Tree == "":
			tip.Tree = value
		case key == "parent" && tip.Parent == "":
			tip.Parent = value
		}
	}
	return tip, nil
}

// Find returns the copies of a commit's note, shallowest first.
func (r *Reader) Find(tip Tip, commit string) ([]Entry, error) {
	var entries []Entry
	folder, rest := "", commit
	for id := tip.Tree; id != "" && len(rest) > folderDigits; {
		t, err := r.tree(id)
		if err != nil {
			return nil, err
		}
		if blob, found := t.notes[rest]; found {
			entries = append(entries, Entry{folder + rest, hexID(blob)})
		}
		name := rest[:folderDigits]
		id, folder, rest = hexID(t.folders[name]), folder+name+"/", rest[folderDigits:]
	}
	return entries, nil
}

// Blob returns a note's bytes. One that is larger than limit comes without them.
func (r *Reader) Blob(id string, limit int64) (git.Object, error) {
	object, err := r.get(id, limit)
	if err != nil {
		return object, fmt.Errorf("cannot read a note: %w", err)
	}
	return object, nil
}

// Lines hands over a note's lines as they arrive, unless it is larger than limit,
// and returns its size.
func (r *Reader) Lines(id string, limit int64, read git.LineReader) (size int64, err error) {
	object, found, err := r.tryLoose(id, limit)
	if found {
		read(object.Size, strings.Lines(string(object.Data)))
	} else if err == nil {
		object, err = r.objects.Lines(id, limit, read)
	}
	if err != nil {
		return 0, fmt.Errorf("cannot read a note: %w", err)
	}
	return object.Size, nil
}

// tree returns the empty tree for the empty id.
func (r *Reader) tree(id string) (tree, error) {
	if t, cached := r.trees[id]; cached || id == "" {
		return t, nil
	}
	object, err := r.get(id, maxObjectSize)
	if err != nil {
		return tree{}, fmt.Errorf("cannot read the notes' tree: %w", err)
	}
	t, ok := parseTree(object.Data, len(id)/2)
	if !ok || object.Type != "tree" || object.Size > maxObjectSize {
		return tree{}, fmt.Errorf("the notes' tree %s is damaged", id)
	}
	r.trees[id] = t
	return t, nil
}

func parseTree(data []byte, idSize int) (tree, bool) {
	t := tree{map[string]string{}, map[string]string{}, string(data)}
	entries, ok := parseEntries(t.data, idSize)
	for _, e := range entries {
		switch {
		case e.mode == folderMode && len(e.name) == folderDigits:
			t.folders[e.name] = e.id
		case isFile(e.mode):
			t.notes[e.name] = e.id
		}
	}
	return t, ok
}

func parseEntries(data string, idSize int) (entries []treeEntry, ok bool) {
	for data != "" {
		head, rest, _ := strings.Cut(data, "\x00")
		if len(rest) < idSize {
			return nil, false
		}
		mode, name, _ := strings.Cut(head, " ")
		entries, data = append(entries, treeEntry{mode, name, rest[:idSize]}), rest[idSize:]
	}
	return entries, true
}

func isFile(mode string) bool { return strings.HasPrefix(mode, "100") }

func hexID(raw string) string { return hex.EncodeToString([]byte(raw)) }
