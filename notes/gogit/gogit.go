// Package gogit reads ctx's notes in a go-git repository, on disk or in memory,
// with no git binary.
//
// [Open] a repository, then ask for a commit's [Reader.Note] or a file's
// [Reader.Blame]. A clone does not bring notes: fetch [RefSpec] first.
//
// The package only reads. To write, use [notes.Store], which honours git's locks.
// go-git cannot open partial, SHA-256 or reftable repositories.
package gogit

import (
	"errors"
	"fmt"
	"io"

	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/config"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"

	core "github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/store/notetree"
	"github.com/git-ctx/ctx/notes"
)

// ErrNoNote means that a commit has no note.
var ErrNoNote = errors.New("the commit has no note")

// RefSpec fetches a remote's notes to where ctx and [Open] look for them.
func RefSpec(remote string) config.RefSpec { return config.RefSpec(notetree.Refspec(remote)) }

// A Reader sees the notes as they were when it was opened. Like go-git's own
// types, it is not safe for concurrent use.
type Reader struct {
	repo   *git.Repository
	trees  []*object.Tree // of the local notes and of each remote's
	forget func(*core.Note) *core.Note
}

// Open finds a repository's own notes and those that it has fetched.
func Open(repo *git.Repository) (*Reader, error) {
	refs, err := repo.References()
	if err != nil {
		return nil, fmt.Errorf("listing refs: %w", err)
	}
	r := &Reader{repo: repo}
	if err := refs.ForEach(r.addRef); err != nil {
		return nil, err
	}
	ledger, err := r.union(notetree.EmptyTree(plumbing.ZeroHash.String()))
	if err != nil && !errors.Is(err, ErrNoNote) {
		return nil, err
	}
	r.forget = core.ApplyLedger(ledger)
	return r, nil
}

func (r *Reader) addRef(ref *plumbing.Reference) error {
	name := ref.Name().String()
	if name != notes.Ref && !notetree.IsTrackingRef(name) {
		return nil
	}
	tip, err := r.repo.Reference(ref.Name(), true)
	if err != nil {
		return fmt.Errorf("reading %s: %w", name, err)
	}
	commit, err := r.repo.CommitObject(tip.Hash())
	if err != nil {
		return fmt.Errorf("%s names no commit of notes: %w", name, err)
	}
	tree, err := commit.Tree()
	if err != nil {
		return fmt.Errorf("reading %s: %w", name, err)
	}
	r.trees = append(r.trees, tree)
	return nil
}

// Note returns what [notes.Store.Read] does: the union of the local and fetched
// copies, less the prose that any tombstone names. If there is no copy, the
// error is [ErrNoNote].
func (r *Reader) Note(commit plumbing.Hash) (*notes.Note, error) {
	note, err := r.union(commit.String())
	if err != nil {
		return nil, err
	}
	return (*notes.Note)(r.forget(note)), nil
}

func (r *Reader) union(id string) (*core.Note, error) {
	var copies []*core.Note
	for _, tree := range r.trees {
		found, err := r.copiesIn(tree, id)
		if err != nil {
			return nil, fmt.Errorf("reading the note of %s: %w", id, err)
		}
		copies = append(copies, found...)
	}
	if copies == nil {
		return nil, ErrNoNote
	}
	return core.Merge(copies...), nil
}

// copiesIn looks at every depth: git cuts an id into folders of two digits as it
// likes, and a merge can leave a note at several.
func (r *Reader) copiesIn(tree *object.Tree, rest string) ([]*core.Note, error) {
	const digits = 2
	var copies []*core.Note
	if entry, err := tree.FindEntry(rest); err == nil && entry.Mode.IsFile() && entry.Mode != filemode.Symlink {
		note, err := r.parse(entry.Hash)
		if err != nil {
			return nil, err
		}
		copies = append(copies, note)
	}
	entry, err := tree.FindEntry(rest[:digits])
	if err != nil || entry.Mode != filemode.Dir || len(rest) <= 2*digits {
		return copies, nil
	}
	folder, err := r.repo.TreeObject(entry.Hash)
	if err != nil {
		return nil, err
	}
	deeper, err := r.copiesIn(folder, rest[digits:])
	return append(copies, deeper...), err
}

func (r *Reader) parse(id plumbing.Hash) (*core.Note, error) {
	if size, err := r.repo.Storer.EncodedObjectSize(id); err == nil && size > core.MaxSize {
		return core.Parse([]byte("too large")), nil // one damaged line, as in a Store
	}
	blob, err := r.repo.BlobObject(id)
	if err != nil {
		return nil, err
	}
	content, err := blob.Reader()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	data, err := io.ReadAll(content)
	return core.Parse(data), err
}
