package provenance

// Resolve reads stored claims against a commit's own change to one file, and
// returns a source for each line of change.New. Lines that the commit did not
// add, and lines that nothing explains, are [Other]. Pass all the claims of the
// commit's note: Resolve picks those that concern the file.
func Resolve(change Change, claims []Claim) []Source {
	sources := make([]Source, len(change.New))
	for i := range sources {
		sources[i].Origin = Other
	}
	for _, claim := range claims {
		if claim.Blob != change.Blob || claim.Path != change.Path {
			continue
		}
		for _, run := range claim.Runs {
			for i := range run.Prints {
				if at := run.Line - 1 + i; run.Origin.Credited() && at >= 0 && at < len(sources) {
					sources[at] = run.Source
				}
			}
		}
	}
	return sources
}

// Reclaim returns a fresh claim for a rewritten commit's change. It has no runs
// and no deletions if the claims explain nothing of it.
func Reclaim(change Change, claims []Claim) Claim {
	return newClaim(change, Resolve(change, claims))
}

// Respaced maps each added line that differs from a removed line in white space
// alone to that line: an index into change.New to one into change.Old. Such a
// line is never claimed, because whoever wrote the old line is still its author.
func Respaced(change Change) map[int]int {
	removed := map[Fingerprint][]int{}
	for _, i := range change.Removed {
		key := FingerprintOf(change.Old[i])
		removed[key] = append(removed[key], i)
	}
	pairs := map[int]int{}
	for _, i := range change.Added {
		if key := FingerprintOf(change.New[i]); len(removed[key]) > 0 {
			pairs[i], removed[key] = removed[key][0], removed[key][1:]
		}
	}
	return pairs
}

func newClaim(change Change, sources []Source) Claim {
	claim := Claim{Path: change.Path, Blob: change.Blob}
	for i, source := range sources {
		if !source.Origin.Credited() {
			continue
		}
		if i == 0 || sources[i-1] != source {
			claim.Runs = append(claim.Runs, Run{Line: i + 1, Source: source})
		}
		run := &claim.Runs[len(claim.Runs)-1]
		run.Prints = append(run.Prints, FingerprintOf(change.New[i]))
	}
	return claim
}
