package provenance

import (
	"strings"
	"time"
)

// Input is a commit, and the sessions that may have written it.
type Input struct {
	// Roots are the absolute folders, with forward slashes, that stand for the
	// repository's root: its work trees, and symbolic links to them.
	Roots   []string
	Changes []Change
	// Sessions are as read from their logs, whole or in part.
	Sessions []Session
	// Commit is the commit's id, if it has one yet. A session that made the
	// commit earns nothing with the calls that follow in its log.
	Commit string
	// Until bounds every other session: calls that began after it earn nothing.
	// Zero is no bound.
	Until time.Time
	// Since is when the parent was committed; zero if unknown.
	Since time.Time
	// Modified holds the modification times of changed paths, where the work
	// tree still has the committed content. They only corroborate a command
	// that is known to write the path.
	Modified map[string]time.Time
}

// Result is what the sessions explain of a commit.
type Result struct {
	Claims  []Claim  // one for each change with a credited line or deletion
	Authors []Author // in the order of Input.Sessions
}

// An Author is a session that wrote part of a commit.
type Author struct {
	Agent, Session string
	Calls          map[string]bool // the ids of the calls that the claims name
}

// Attribute works out which calls produced the lines that a commit adds and
// removes.
func Attribute(in Input) Result {
	var result Result
	calls := make([]map[string]bool, len(in.Sessions))
	for _, change := range in.Changes {
		sources := make([]Source, len(change.New))
		for s, session := range in.Sessions {
			for _, step := range session.Steps {
				if step.Call == nil || step.Call.Outcome == Failed || !in.Until.IsZero() && step.Time.After(in.Until) {
					continue
				}
				wrote := linesWritten(step.Call, in.Roots, change.Path)
				for _, i := range change.Added {
					if wrote[FingerprintOf(change.New[i])] {
						sources[i] = Source{Agent, session.Agent, session.ID, step.ID, step.Model, EvidenceExact}
						if calls[s] == nil {
							calls[s] = map[string]bool{}
						}
						calls[s][step.ID] = true
					}
				}
			}
		}
		if claim := newClaim(change, sources); len(claim.Runs) > 0 {
			result.Claims = append(result.Claims, claim)
		}
	}
	for s, session := range in.Sessions {
		if calls[s] != nil {
			result.Authors = append(result.Authors, Author{session.Agent, session.ID, calls[s]})
		}
	}
	return result
}

func linesWritten(call *Call, roots []string, path string) map[Fingerprint]bool {
	wrote := map[Fingerprint]bool{}
	for _, edit := range call.Edits {
		if rel, ok := relative(roots, edit.Path); !ok || rel != path {
			continue
		}
		for line := range strings.Lines(edit.New) {
			wrote[FingerprintOf(line)] = true
		}
		for line := range strings.Lines(edit.Old) {
			delete(wrote, FingerprintOf(line))
		}
		for _, hunk := range edit.Hunks {
			for _, line := range hunk.Lines {
				if text, ok := strings.CutPrefix(line, "+"); ok {
					wrote[FingerprintOf(text)] = true
				}
			}
		}
	}
	return wrote
}

func relative(roots []string, path string) (string, bool) {
	for _, root := range roots {
		if rel, ok := strings.CutPrefix(path, root+"/"); ok {
			return rel, true
		}
	}
	return "", false
}

// Touched returns the absolute paths that a call may have written or removed,
// shell commands included. A path may be a folder, which stands for any file
// below it.
func Touched(call *Call) []string {
	var paths []string
	for _, edit := range call.Edits {
		paths = append(paths, edit.Path)
		if edit.From != "" {
			paths = append(paths, edit.From)
		}
	}
	return paths
}
