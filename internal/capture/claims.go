package capture

import (
	"context"
	"maps"
	"slices"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/store/notes"
)

type claimedLine struct {
	provenance.Source
	print provenance.Fingerprint
}

// claimedLines returns a claim's lines by their numbers.
func claimedLines(claim provenance.Claim) map[int]claimedLine {
	lines := map[int]claimedLine{}
	for _, run := range claim.Runs {
		for i, fingerprint := range run.Prints {
			lines[run.Line+i] = claimedLine{run.Source, fingerprint}
		}
	}
	return lines
}

// overlay returns one claim from two on the same version of a file. The newer
// wins where it credits a line, and what only the older knew is kept, since its
// log may be gone.
func overlay(older, newer provenance.Claim) provenance.Claim {
	lines := claimedLines(older)
	for number, line := range claimedLines(newer) {
		if line.Origin.Credited() || !lines[number].Origin.Credited() {
			lines[number] = line
		}
	}
	joined := provenance.Claim{Path: newer.Path, Blob: newer.Blob, Deleted: newer.Deleted}
	if len(joined.Deleted) == 0 {
		joined.Deleted = older.Deleted
	}
	for _, number := range slices.Sorted(maps.Keys(lines)) {
		if previous, adjoins := lines[number-1]; !adjoins || previous.Source != lines[number].Source {
			joined.Runs = append(joined.Runs, provenance.Run{Line: number, Source: lines[number].Source})
		}
		run := &joined.Runs[len(joined.Runs)-1]
		run.Prints = append(run.Prints, lines[number].print)
	}
	return joined
}

// revise returns a stored note joined with a fresh one. A plain union could hold
// two claims on one line, and readers would then believe neither.
func revise(stored, fresh *notes.Note) *notes.Note {
	if stored.Len() == 0 {
		return fresh
	}
	type version struct{ path, blob string }
	older := map[version][]provenance.Claim{}
	for _, claim := range stored.Files() {
		key := version{claim.Path, claim.Blob}
		older[key] = append(older[key], claim)
	}
	had := map[string]bool{}
	for _, record := range stored.Records() {
		had[record.ID] = true
	}
	revised := notes.Merge(stored, fresh.Filter(func(r notes.Record) bool { return r.Kind != notes.KindFile }))
	for _, claim := range fresh.Filter(func(r notes.Record) bool { return !had[r.ID] }).Files() {
		rivals := older[version{claim.Path, claim.Blob}]
		if len(rivals) == 0 {
			revised.AddFile(claim)
			continue
		}
		for _, rival := range rivals {
			claim = overlay(rival, claim)
		}
		revised.ReplaceFile(claim)
	}
	return revised
}

// storeRevised adds fresh notes to commits that may have one already. It leaves
// alone those that would not change.
func (r *Recorder) storeRevised(ctx context.Context, fresh map[string]*notes.Note) error {
	stored, err := r.store.Read(ctx, slices.Collect(maps.Keys(fresh))...)
	if err != nil {
		return err
	}
	changed := map[string]*notes.Note{}
	for commit, note := range fresh {
		if revised := revise(stored[commit], note); !revised.Equal(stored[commit]) {
			changed[commit] = revised
		}
	}
	return r.store.Add(ctx, changed)
}
