package notetree

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
)

// maxEntries stops the walk of a tree that was made to repeat itself endlessly.
const maxEntries = 10_000_000

var errTooLarge = fmt.Errorf("the notes' tree has more than %d entries", maxEntries)

// List calls visit for every stored copy of every note of a notes commit.
func List(ctx context.Context, repo *git.Repo, tip string, visit func(commit, blob string)) error {
	if tip == "" {
		return nil
	}
	return repo.Command(ctx, "ls-tree", "-r", "-t", "-z", "--full-tree", tip).Stream(func(out *bufio.Reader) error {
		for range maxEntries {
			line, err := out.ReadString(0)
			if errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			head, path, _ := strings.Cut(strings.TrimSuffix(line, "\x00"), "\t")
			if commit := commitOf(path); isFile(head) && git.IsID(commit) {
				visit(commit, head[strings.LastIndex(head, " ")+1:])
			}
		}
		return errTooLarge
	})
}

// commitOf joins a path's folders to its name.
func commitOf(path string) string {
	commit := ""
	for len(path) > folderDigits && path[folderDigits] == '/' {
		commit, path = commit+path[:folderDigits], path[folderDigits+1:]
	}
	return commit + path
}

// Changed returns, in order, the commits with a note in after that is not in
// before. Its cost follows the difference, not the number of notes.
func (r *Reader) Changed(before, after Tip) ([]string, error) {
	walk := treeWalk{reader: r, candidates: map[string]bool{}}
	if err := walk.compare("", before.Tree, after.Tree); err != nil {
		return nil, err
	}
	var commits []string
	for _, commit := range slices.Sorted(maps.Keys(walk.candidates)) {
		// A note may only have moved to another depth.
		same, err := r.holds(before, after, commit)
		if err != nil {
			return nil, err
		}
		if !same {
			commits = append(commits, commit)
		}
	}
	return commits, nil
}

// holds reports whether tip has every copy that other has of a commit's note.
func (r *Reader) holds(tip, other Tip, commit string) (bool, error) {
	have, err := r.Find(tip, commit)
	if err != nil {
		return false, err
	}
	want, err := r.Find(other, commit)
	for _, entry := range want {
		if !slices.ContainsFunc(have, func(e Entry) bool { return e.Blob == entry.Blob }) {
			return false, err
		}
	}
	return true, err
}

type treeWalk struct {
	reader     *Reader
	candidates map[string]bool
	entries    int
}

func (w *treeWalk) compare(prefix, beforeID, afterID string) error {
	if beforeID == afterID || len(prefix) >= len(afterID) {
		return nil
	}
	before, err := w.reader.tree(beforeID)
	if err != nil {
		return err
	}
	after, err := w.reader.tree(afterID)
	if err != nil {
		return err
	}
	if w.entries += len(after.notes) + len(after.folders); w.entries > maxEntries {
		return errTooLarge
	}
	for name, blob := range after.notes {
		if before.notes[name] != blob && git.IsID(prefix+name) {
			w.candidates[prefix+name] = true
		}
	}
	for name, id := range after.folders {
		if err := w.compare(prefix+name, hexID(before.folders[name]), hexID(id)); err != nil {
			return err
		}
	}
	return nil
}
