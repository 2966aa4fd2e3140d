package query

import (
	"context"
	"slices"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
)

// addContext gives each transcript the end of its part of an earlier commit: the
// nearest whose trailer names the session, or else the parent.
func (q *Query) addContext(ctx context.Context, show *Show, ancestors []git.Commit) error {
	if len(ancestors) == 0 {
		return nil
	}
	earlier := map[string]*Commit{}
	var commits []*Commit
	for i := range show.Transcripts {
		transcript := &show.Transcripts[i]
		nearest := ancestors[max(0, slices.IndexFunc(ancestors, func(c git.Commit) bool {
			return slices.Contains(c.Sessions(), transcript.Session.ID)
		}))]
		if earlier[nearest.ID] == nil {
			earlier[nearest.ID] = &Commit{Commit: nearest}
			commits = append(commits, earlier[nearest.ID])
		}
		transcript.BeforeCommit = nearest.ID
	}
	if err := q.findNotes(ctx, commits); err != nil {
		return err
	}
	for i := range show.Transcripts {
		transcript := &show.Transcripts[i]
		if transcript.Before = transcript.stepsBefore(earlier[transcript.BeforeCommit]); transcript.Before == nil {
			transcript.BeforeCommit = ""
		}
	}
	return nil
}

func (t *Transcript) stepsBefore(earlier *Commit) []Step {
	const count = 3
	session := t.Session
	if len(session.Steps) == 0 || !hasSession(earlier.Note, session.ID) {
		return nil
	}
	var steps []Step
	for _, part := range earlier.Note.Sessions() {
		for i := range part.Steps {
			if part.ID == session.ID && provenance.CompareSteps(part.Steps[i], session.Steps[0]) < 0 {
				steps = append(steps, Step{Step: &part.Steps[i]})
			}
		}
	}
	return steps[max(0, len(steps)-count):]
}
