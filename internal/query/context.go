package query

import (
	"context"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
)

// addContext gives each transcript the end of its part of an earlier commit: the
// nearest whose trailer names the session, or else the parent.
func (q *Query) addContext(ctx context.Context, show *Show, ancestors []git.Commit) error {
	if len(ancestors) == 0 {
		return nil
	}
	all, nearest := unread(ancestors), make([]*Commit, len(show.Transcripts))
	for i, transcript := range show.Transcripts {
		nearest[i] = all[max(0, slices.IndexFunc(ancestors, func(c git.Commit) bool { return slices.Contains(c.Sessions(), transcript.Session.ID) }))]
	}
	err := q.findNotes(ctx, slices.DeleteFunc(all, func(c *Commit) bool { return !slices.Contains(nearest, c) }))
	for i, earlier := range nearest {
		transcript := &show.Transcripts[i]
		if transcript.Before = transcript.stepsBefore(earlier); transcript.Before != nil {
			transcript.BeforeCommit = earlier.ID
		}
	}
	return err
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

// withAncestors returns the commit that a revision names, and those among which its
// sessions' earlier work is looked for.
func (q *Query) withAncestors(ctx context.Context, revision string) ([]git.Commit, error) {
	list := func(tip string) ([]git.Commit, error) {
		return q.repo.Commits(ctx, "--max-count=50", "--first-parent", "--end-of-options", tip, "--")
	}
	if !strings.Contains(revision, "..") && !strings.Contains(revision, ":") { // then one process can do both
		if recent, err := list(revision + "^{commit}"); err == nil && len(recent) > 0 {
			return recent, nil
		}
	}
	id, err := q.ResolveCommit(ctx, revision)
	if err != nil {
		return nil, err
	}
	return list(id)
}
