package notetree

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Most writes add one note. Its few objects are written from here, which leaves
// one process, to move the ref, where fast-import takes two and a flush to disk.

// errNotSingle means that an update is one for fast-import.
var errNotSingle = errors.New("the update does more than set one note")

// buildSingle stores the objects of an update that sets one note, and returns its commit.
func (r *Reader) buildSingle(ctx context.Context, update Update) (string, error) {
	var commit string
	for commit = range update.Notes {
	}
	copies, findErr := r.Find(update.Base, commit)
	path, err := r.place(update.Base, commit, 1)
	if err := errors.Join(findErr, err); err != nil {
		return "", err
	}
	moves := slices.ContainsFunc(copies, func(entry Entry) bool { return entry.Path != path })
	if moves || len(update.Notes[commit]) == 0 {
		return "", errNotSingle
	}
	blob, err := r.loose.Put("blob", update.Notes[commit], commit)
	if err != nil {
		return "", err
	}
	root, err := r.putTree(update.Base.Tree, path, blob)
	if err != nil {
		return "", err
	}
	parent, who := "", r.signature(ctx, update)
	if update.Base.Commit != "" {
		parent = "parent " + update.Base.Commit + "\n"
	}
	return r.loose.Put("commit", fmt.Appendf(nil, "tree %s\n%sauthor %s\ncommitter %s\n\n%s\n", root, parent, who, who, update.Message), commit)
}

// putTree stores a copy of a tree that has blob at path, and returns its id.
func (r *Reader) putTree(base, path, blob string) (id string, err error) {
	t, err := r.tree(base)
	if err != nil {
		return "", err
	}
	name, rest, inFolder := strings.Cut(path, "/")
	added := treeEntry{mode: fileMode, name: name}
	if id = blob; inFolder {
		added.mode = folderMode
		if id, err = r.putTree(hexID(t.folders[name]), rest, blob); err != nil {
			return "", err
		}
	}
	raw, err := hex.DecodeString(id)
	if err != nil {
		return "", err
	}
	added.id = string(raw)
	entries, _ := parseEntries(t.data, len(raw)) // it was parsed before
	entries = slices.DeleteFunc(entries, func(e treeEntry) bool { return e.name == name })
	at, _ := slices.BinarySearchFunc(entries, added, func(a, b treeEntry) int { return strings.Compare(a.sortKey(), b.sortKey()) })
	data := make([]byte, 0, len(t.data)+2*len(id))
	for _, e := range slices.Insert(entries, at, added) {
		data = append(data, e.mode+" "+e.name+"\x00"+e.id...)
	}
	return r.loose.Put("tree", data, id)
}

// sortKey gives git's order, in which a folder's name ends with a slash.
func (e treeEntry) sortKey() string {
	if e.mode == folderMode {
		return e.name + "/"
	}
	return e.name
}
