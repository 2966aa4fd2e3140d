package gogit

import (
	"context"
	"errors"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/utils/diff"
	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/git-ctx/ctx/internal/provenance"
)

// parentVersions returns the file as each parent has it, and at least one version.
func (r *Reader) parentVersions(ctx context.Context, v version) ([]version, error) {
	versions := make([]version, max(len(v.commit.ParentHashes), 1))
	for i, id := range v.commit.ParentHashes {
		parent, err := r.repo.CommitObject(id)
		if errors.Is(err, plumbing.ErrObjectNotFound) {
			continue // the clone is shallow
		} else if err != nil {
			return nil, err
		}
		if versions[i], err = versionIn(ctx, parent, v); err != nil {
			return nil, err
		}
	}
	return versions, nil
}

func versionIn(ctx context.Context, parent *object.Commit, child version) (version, error) {
	tree, err := parent.Tree()
	if err != nil {
		return version{}, err
	}
	v := version{commit: parent, path: child.path}
	entry, err := tree.FindEntry(v.path)
	if err != nil || !entry.Mode.IsFile() {
		from, err := renamedFrom(ctx, tree, child)
		if err != nil || from.Name == "" {
			return version{}, err
		}
		v.path, entry = from.Name, &from.TreeEntry
	}
	if v.blob, v.text = entry.Hash, child.text; v.blob == child.blob {
		return v, nil
	}
	file, err := tree.TreeEntryFile(entry)
	if err != nil {
		return version{}, err
	}
	v.text, err = file.Contents()
	return v, err
}

func renamedFrom(ctx context.Context, before *object.Tree, child version) (object.ChangeEntry, error) {
	after, err := child.commit.Tree()
	if err != nil {
		return object.ChangeEntry{}, err
	}
	// These are git's defaults.
	changes, err := object.DiffTreeWithOptions(ctx, before, after, &object.DiffTreeOptions{DetectRenames: true, RenameScore: 50, RenameLimit: 1000})
	for _, change := range changes {
		if change.To.Name == child.path && change.From.TreeEntry.Mode.IsFile() {
			return change.From, nil
		}
	}
	return object.ChangeEntry{}, err
}

// compare also returns, by index, where each unchanged line was before.
func compare(before, after version) (change provenance.Change, kept map[int]int) {
	change = provenance.Change{Path: after.path, Blob: after.blob.String(), New: split(after.text)}
	if before.commit != nil {
		change.OldPath, change.OldBlob, change.Old = before.path, before.blob.String(), split(before.text)
	}
	kept = map[int]int{}
	old, fresh := 0, 0
	for _, part := range diff.Do(before.text, after.text) {
		for range split(part.Text) {
			switch part.Type {
			case diffmatchpatch.DiffDelete:
				change.Removed, old = append(change.Removed, old), old+1
			case diffmatchpatch.DiffInsert:
				change.Added, fresh = append(change.Added, fresh), fresh+1
			case diffmatchpatch.DiffEqual:
				kept[fresh], old, fresh = old, old+1, fresh+1
			}
		}
	}
	return change, kept
}
