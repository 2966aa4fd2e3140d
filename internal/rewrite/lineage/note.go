package lineage

import (
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/store/notes"
)

// inheritance builds the note of the heir with an index.
func (d division) inheritance(i int) Inheritance {
	heir, s := d.Heirs[i], d.shares[i]
	result := Inheritance{Commit: heir.ID}
	own := heir.Note.Files()
	ownByPath, files := provenance.Distribute(heir.Changes, own), &notes.Note{}
	changed := map[string]bool{}
	for _, change := range heir.Changes {
		claim, novel := d.claim(change, s, ownByPath[change.Path])
		if len(claim.Runs) > 0 || len(claim.Deleted) > 0 {
			files.AddFile(claim)
		}
		changed[change.Path], changed[change.OldPath], result.Novel = true, true, result.Novel || novel
	}
	here := sessionsIn(files.Files())
	parts := []*notes.Note{files, prose(heir.Note, func(name session) bool { return here[name] })}
	known := own
	for _, old := range d.old {
		isMain := d.mainHeir(old) == i
		if !isMain && s.from[old] == nil {
			continue
		}
		result.From = append(result.From, old.ID)
		parts = append(parts, prose(old.Note, func(name session) bool { return here[name] || isMain && !d.Partial && !d.placed[name] }))
		known = append(known, old.Note.Files()...)
	}
	result.Note = notes.Merge(parts...)
	markTakenBack(result.Note, known, changed)
	return result
}

// markTakenBack leaves an empty claim on each file that a commit no longer
// changes, by which publishing knows to withhold the file's excerpts.
func markTakenBack(note *notes.Note, claims []provenance.Claim, changed map[string]bool) {
	for _, claim := range claims {
		if note.Len() > 0 && !changed[claim.Path] {
			note.AddFile(provenance.Claim{Path: claim.Path, Blob: claim.Blob})
		}
	}
}

// claim joins the inherited lines of a change with the heir's own.
func (d division) claim(change provenance.Change, s *share, own []provenance.Claim) (claim provenance.Claim, novel bool) {
	sources := provenance.Resolve(change, own)
	claim = provenance.Claim{Path: change.Path, Blob: change.Blob, Deleted: s.deletions[change.Path]}
	for _, j := range change.Added {
		switch a := d.authors[s.authors[change.Path][j]]; {
		case a.commit == nil:
			novel = novel || !sources[j].Origin.Credited() && strings.TrimSpace(change.New[j]) != ""
		case d.writtenAgain(a, sources[j]):
		case a.commit.Note != nil || !d.Reexamined:
			sources[j] = a.Source
		}
		if sources[j].Origin.Credited() {
			prints := []provenance.Fingerprint{provenance.FingerprintOf(change.New[j])}
			claim.Runs = append(claim.Runs, provenance.Run{Line: j + 1, Prints: prints, Source: sources[j]})
		}
	}
	if len(own) > 0 {
		claim.Deleted = slices.Concat(claim.Deleted, provenance.Reclaim(change, own).Deleted)
	}
	// Reclaim adds the neighbours by which a later rewrite finds the lines.
	return provenance.Reclaim(change, []provenance.Claim{claim}), novel
}

// writtenAgain reports whether a line of a commit that may have been thrown away
// is, by the heir's own note, the work of a new session.
func (d division) writtenAgain(old author, own provenance.Source) bool {
	return d.Doubtful && own.Origin.Credited() && !d.former[sessionOf(own)] && !slices.Contains(d.Replaced, old.commit)
}

// prose returns a note without its claims, and without the sessions that claim
// lines and are not wanted.
func prose(note *notes.Note, wanted func(session) bool) *notes.Note {
	claiming := sessionsIn(note.Files())
	unwanted := false
	for name := range claiming {
		unwanted = unwanted || !wanted(name)
	}
	return note.Filter(func(record notes.Record) bool {
		switch {
		case record.Version > notes.Version || record.Kind == notes.KindTombstone:
			return true
		case record.Kind == notes.KindFile:
			return false
		case !unwanted:
			return true
		}
		agent, id := record.Session()
		return !claiming[session{Agent: agent, ID: id}] || wanted(session{Agent: agent, ID: id})
	})
}

func sessionsIn(claims []provenance.Claim) map[session]bool {
	names := map[session]bool{}
	for _, claim := range claims {
		for _, run := range claim.Runs {
			if run.Origin.Credited() {
				names[sessionOf(run.Source)] = true
			}
		}
		for _, deletion := range claim.Deleted {
			names[sessionOf(deletion.Source)] = true
		}
	}
	return names
}

func addsLines(commit *Commit) bool {
	return slices.ContainsFunc(commit.Changes, func(change provenance.Change) bool { return len(change.Added) > 0 })
}
