package query

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// ErrNoSession means that no note and no local log has a session of that id.
var ErrNoSession = errors.New("no such session")

// minPrefix is the length from which the start of an id stands for its session.
const minPrefix = 4

// showSession returns a session's steps from all its commits. A session that is
// in no note is read from its local log.
func (q *Query) showSession(ctx context.Context, prefix string) (*Show, error) {
	show, err := q.ShowNoted(ctx, prefix)
	if errors.Is(err, ErrNoSession) {
		return ShowLocal(ctx, q.repo.Env, q.cfg, prefix)
	}
	return show, err
}

// ShowNoted returns a session's steps from the notes alone.
func (q *Query) ShowNoted(ctx context.Context, prefix string) (*Show, error) {
	ids, err := q.sessionCommits(ctx, prefix)
	if err != nil {
		return nil, err
	}
	commits, err := q.Commits(ctx, ids)
	if err != nil {
		return nil, err
	}
	var named []string
	for _, commit := range commits {
		for _, session := range commit.Sessions() {
			named = append(named, session.ID)
		}
	}
	id, err := pickSession(prefix, named)
	if err != nil {
		return nil, err
	}
	return ShowAcross(id, commits), nil
}

// ShowAcross returns a session's steps from those of the commits, oldest first, that have it.
func ShowAcross(id string, commits []*Commit) *Show {
	var having []*Commit
	var parts []provenance.Session
	for _, commit := range commits {
		before := len(parts)
		for _, session := range commit.Sessions() {
			if session.ID == id {
				parts = append(parts, session)
			}
		}
		if len(parts) > before {
			having = append(having, commit)
		}
	}
	return newShow(id, having, []provenance.Session{provenance.Merge(parts...)})
}

// sessionCommits returns, oldest first, the commits of any branch or tag whose
// notes may have the session. The notes of rewritten commits would repeat them.
func (q *Query) sessionCommits(ctx context.Context, prefix string) ([]string, error) {
	const batch = 2000 // notes in memory at once
	out, err := q.repo.Line(ctx, "rev-list", "--reverse", "--topo-order", "--branches", "--remotes", "--tags", "--ignore-missing", "HEAD", "--")
	if err != nil {
		return nil, err
	}
	var found []string
	for ids := range slices.Chunk(strings.Fields(out), batch) {
		stored, err := q.store.Read(ctx, ids...)
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			if hasSession(stored[id], prefix) {
				found = append(found, id)
			}
		}
	}
	return found, nil
}

func hasSession(note *notes.Note, prefix string) bool {
	return note.Filter(func(record notes.Record) bool {
		if record.Kind != notes.KindSession {
			return false
		}
		_, id := record.Session()
		return strings.HasPrefix(id, prefix)
	}).Len() > 0
}

// pickSession returns the id that prefix is, or is the start of.
func pickSession(prefix string, ids []string) (string, error) {
	if slices.Contains(ids, prefix) {
		return prefix, nil
	}
	ids = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(ids))), func(id string) bool {
		return len(prefix) < minPrefix || !strings.HasPrefix(id, prefix)
	})
	switch len(ids) {
	case 0:
		return "", hint.Wrap(fmt.Errorf("%w: %s", ErrNoSession, prefix), "ctx log --json and ctx audit name sessions")
	case 1:
		return ids[0], nil
	}
	return "", hint.Wrap(fmt.Errorf("session %q is ambiguous: %d ids start with it", prefix, len(ids)),
		"give more of the id, as in ctx show "+ids[0])
}
