package notes

import (
	"encoding/json"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/redact/withhold"
)

// withoutAmendedOut drops the claims and the text of each file that a note makes
// a claim on, but that its commit does not change: the author took it back. A claim
// stays if its file was only renamed.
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
	kept := note.Filter(func(r Record) bool {
		if r.Kind != KindFile && r.Kind != KindExcerpt || !out[r.Path()] {
			return !r.is(KindCall, KindStarted)
		}
		return r.Kind == KindFile && renamed[fieldsOf(r).text("blob")]
	})
	// A long command is cut, perhaps before the file that it wrote to.
	wrote := map[string]bool{}
	for _, claim := range note.Files() {
		for _, run := range claim.Runs {
			if out[claim.Path] && !renamed[claim.Blob] && run.Origin == provenance.Agent {
				wrote[SessionKey(run.Agent, run.Session)+run.Call] = true
			}
		}
	}
	for _, record := range note.unordered() {
		if record.is(KindCall, KindStarted) {
			kept.addCallWithout(record, out, wrote[record.sessionKey()+record.name()])
		}
	}
	return kept
}

// addCallWithout adds a call's record, less the text of some files.
func (n *Note) addCallWithout(record Record, files map[string]bool, wrote bool) {
	step := fieldsOf(record).step(record)
	verdict := withhold.Unshared(step.Call, files)
	if wrote {
		verdict.Input, verdict.Output = true, true
	}
	var call callRecord
	if !verdict.Any() {
		n.put(record)
	} else if json.Unmarshal([]byte(record.Line), &call) == nil {
		verdict.Apply(&step)
		call.Text, call.Target, call.Output = step.Text, step.Call.Target, step.Call.Output
		n.add(call)
	}
}

// blobsInUse returns the blobs that the commit adds, or whose claims explain its lines.
func blobsInUse(note *Note, changes []git.Change) map[string]bool {
	blobs := map[string]bool{}
	for _, change := range changes {
		blobs[change.Blob] = true
	}
	for _, claims := range provenance.Distribute(changes, note.Files()) {
		for _, claim := range claims {
			blobs[claim.Blob] = true
		}
	}
	delete(blobs, "")
	return blobs
}
