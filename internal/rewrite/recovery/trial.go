package recovery

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/rewrite/lineage"
	"github.com/git-ctx/ctx/internal/store/notes"
)

// A Method is what ties a commit to the note of another.
type Method string

// The methods, surest first. Each also needs the commit to have some of the other's change.
const (
	ByPatchID      Method = "patch-id"     // the same patch, and the same author's date or subject
	ByTrailer      Method = "trailer"      // the message names the session, or the other commit
	ByFingerprints Method = "fingerprints" // too many of the same lines for chance
)

// maxDelay is how long after a session's last step its commit was made, at the
// most, for a small file's content to identify it.
const maxDelay = time.Hour

// A trial has all that is needed to tell which donors are a commit's predecessors.
type trial struct {
	commits  lineage.Set
	donors   map[string][]string
	patchIDs map[string]string
	history  git.Graph
}

func (f Finder) newTrial(ctx context.Context, donors map[string][]string) (*trial, error) {
	t := &trial{commits: lineage.Set{}, donors: donors}
	ids := slices.Collect(maps.Keys(donors))
	for _, some := range donors {
		ids = append(ids, some...)
	}
	if err := t.commits.ReadNotes(ctx, f.store, ids); err != nil {
		return nil, err
	}
	present, err := f.repo.PresentCommits(ctx, slices.Sorted(maps.Keys(t.commits)))
	if err != nil {
		return nil, err
	}
	if err := t.commits.Load(ctx, f.repo, present); err != nil {
		return nil, err
	}
	if t.history, err = f.repo.Graph(ctx, present); err != nil {
		return nil, err
	}
	t.patchIDs, err = f.repo.PatchIDs(ctx, present)
	return t, err
}

// A match is a donor that has a part in a commit.
type match struct {
	*lineage.Commit
	lineage.Overlap
	total int // of the lines that it wrote
}

func (m match) mostly() bool { return 2*m.Lines >= m.total }

func (m match) sameAuthor(heir *lineage.Commit) bool {
	return m.Loaded && (m.Author.Name == heir.Author.Name || strings.EqualFold(m.Author.Email, heir.Author.Email))
}

// beyondChance asks more of a commit that someone else is known to have made,
// since two people do make the same small change.
func (m match) beyondChance(heir *lineage.Commit) bool {
	const strangersLines = 5
	return m.Ample() && m.mostly() && (!m.Loaded || m.sameAuthor(heir) || m.Lines >= strangersLines)
}

// matches leaves out the donors in the commit's own line of history: what is
// still there was not rewritten. Repeats says that one of those has the same
// lines, which were then moved or typed again.
func (t *trial) matches(heir *lineage.Commit) (matches []match, repeats bool) {
	for _, donor := range t.commits.Get(t.donors[heir.ID]) {
		overlap, total := lineage.Compare(donor, heir)
		switch {
		case overlap == nil:
		case t.history.Related(donor.ID, heir.ID):
			repeats = repeats || overlap.Ample()
		default:
			matches = append(matches, match{donor, *overlap, total})
		}
	}
	return matches, repeats
}

// accept returns a commit's predecessors, and the least sure method that it took.
func (t *trial) accept(heir *lineage.Commit) ([]*lineage.Commit, Method) {
	matches, repeats := t.matches(heir)
	var twins, accepted []*lineage.Commit
	method := ByTrailer
	for _, m := range matches {
		sameIdentity := m.sameAuthor(heir) && identityOf(m.Commit.Commit) == identityOf(heir.Commit)
		akin := m.sameAuthor(heir) && (m.Author.When.Equal(heir.Author.When) || quotes(heir.Message, m.Subject()))
		switch samePatch := t.patchIDs[m.ID] != "" && t.patchIDs[m.ID] == t.patchIDs[heir.ID]; {
		case samePatch && (sameIdentity || akin && !repeats):
			twins = append(twins, m.Commit)
		case names(heir.Commit, m.Commit) && (m.mostly() || m.Ample() || m.SameFile || sameIdentity):
			accepted = append(accepted, m.Commit)
		case sameIdentity, !repeats && (m.beyondChance(heir) || m.isLostOriginalOf(heir)) && !m.isMovedBy(heir):
			accepted, method = append(accepted, m.Commit), ByFingerprints
		}
	}
	if len(twins) > 0 {
		return []*lineage.Commit{closest(twins, heir)}, ByPatchID
	}
	return accepted, method
}

// isMovedBy reports whether a commit takes out the donor's lines too, and so only moves them.
func (m match) isMovedBy(heir *lineage.Commit) bool {
	claimed := map[key]bool{}
	for _, claim := range m.Note.Files() {
		for _, print := range creditedPrints(claim) {
			claimed[print] = true
		}
	}
	removed := 0
	for _, change := range heir.Changes {
		for _, i := range change.Removed {
			if claimed[provenance.FingerprintOf(change.Old[i])] {
				removed += len(strings.TrimSpace(change.Old[i]))
			}
		}
	}
	return 2*removed >= m.Bytes
}

// isLostOriginalOf makes up for a commit that is gone, and whose change is small.
func (m match) isLostOriginalOf(heir *lineage.Commit) bool {
	if m.Loaded || !m.SameFile || m.Lines < max(2, m.total) {
		return false
	}
	_, last := span(m.Note)
	return heir.Author.When.Sub(last).Abs() < maxDelay
}

// closest prefers the same message, and then the latest rewrite, which has the most in its note.
func closest(twins []*lineage.Commit, heir *lineage.Commit) *lineage.Commit {
	rank := func(c *lineage.Commit) int {
		if c.Message == heir.Message {
			return notes.MaxSize + c.Note.Len()
		}
		return c.Note.Len()
	}
	return slices.MaxFunc(twins, func(a, b *lineage.Commit) int { return rank(a) - rank(b) })
}

func (t *trial) picked(heir *lineage.Commit, message string) (ids []string) {
	matches, _ := t.matches(heir)
	for _, m := range matches {
		if m.Loaded && (m.mostly() && m.Lines > 0 || quotes(message, m.Subject())) {
			ids = append(ids, m.ID)
		}
	}
	return ids
}

// quotes reports whether a line of a message is a subject, as servers and git write it in a squash.
func quotes(message, subject string) bool {
	for line := range strings.Lines(message) {
		rest, found := strings.CutPrefix(strings.TrimLeft(line, "*- \t"), subject)
		if rest = strings.TrimSpace(rest); found && subject != "" && (rest == "" || strings.HasPrefix(rest, "(")) {
			return true
		}
	}
	return false
}

// names reports whether a commit's message names a donor, or one of its sessions.
func names(commit git.Commit, donor *lineage.Commit) bool {
	sessions := commit.Sessions()
	return slices.Contains(pickedFrom(commit), donor.ID) || slices.ContainsFunc(donor.Note.Records(), func(r notes.Record) bool {
		if r.Kind != notes.KindSession {
			return false
		}
		_, id := r.Session()
		return slices.Contains(sessions, id)
	})
}

func pickedFrom(commit git.Commit) (ids []string) {
	for line := range strings.Lines(commit.Message) {
		if rest, found := strings.CutPrefix(strings.TrimSpace(line), "(cherry picked from commit "); found {
			ids = append(ids, strings.TrimSuffix(rest, ")"))
		}
	}
	return ids
}

// span returns the times of a note's first and last records, or zeros.
func span(note *notes.Note) (first, last time.Time) {
	for _, record := range note.Records() {
		at := record.Time()
		if !at.IsZero() && (first.IsZero() || at.Before(first)) {
			first = at
		}
		if at.After(last) {
			last = at
		}
	}
	return first, last
}
