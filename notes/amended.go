package notes

import (
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/provenance"
)

// withoutAmendedOut drops the claims, excerpts and quoting errors of each file
// that a note makes a claim on, but that its commit does not change: the author
// took it back. A claim stays if its file was only renamed.
func withoutAmendedOut(note *Note, changes []git.Change) *Note {
	changed := map[string]bool{}
	for _, change := range changes {
		changed[change.Path], changed[change.OldPath] = true, true
	}
	out := map[string]bool{}
	for _, file := range note.ofKind(KindFile) {
		if path := file.Path(); !changed[path] {
			out[path] = true
		}
	}
	if len(out) == 0 {
		return note
	}
	renamed := blobsInUse(note, changes)
	return note.Filter(func(r Record) bool {
		if r.Kind == KindCall {
			f := fieldsOf(r)
			return f.text("action") != string(provenance.ActionEdit) || f.text("output") == "" || !out[f.text("target")]
		}
		if r.Kind != KindFile && r.Kind != KindExcerpt || !out[r.Path()] {
			return true
		}
		return r.Kind == KindFile && renamed[fieldsOf(r).text("blob")]
	})
}

// blobsInUse returns the blobs that the commit adds, or whose claims explain its lines.
func blobsInUse(note *Note, changes []git.Change) map[string]bool {
	blobs := map[string]bool{}
	converted := make([]provenance.Change, len(changes))
	for i, change := range changes {
		converted[i], blobs[change.Blob] = provenance.Change(change), true
	}
	for _, claims := range provenance.Distribute(converted, note.Files()) {
		for _, claim := range claims {
			blobs[claim.Blob] = true
		}
	}
	delete(blobs, "")
	return blobs
}
