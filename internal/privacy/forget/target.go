package forget

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/archive"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// minPrefix is the fewest characters that may stand for a session's id.
const minPrefix = 4

// target returns the tombstones for what a user names: a session by its id, by
// the start of it or as AGENT:ID, or else a commit or a range of them.
func target(ctx context.Context, repo *git.Repo, name string) ([]notes.Tombstone, error) {
	sessions, err := sessionsNamed(ctx, repo, name)
	if err != nil {
		return nil, err
	}
	commits, err := commitsNamed(ctx, repo, name)
	_, isUnknown := errors.AsType[*git.UnknownRevisionError](err)
	switch {
	case len(sessions) > 1:
		return nil, hint.Wrap(fmt.Errorf("%q matches %d sessions", name, len(sessions)), "name one in full, such as "+fullName(sessions[0]))
	case len(sessions) == 1 && err == nil:
		return nil, hint.Wrap(fmt.Errorf("%q names both a commit and a session", name),
			fmt.Sprintf("write %s^0 for the commit, or %s for the session", name, fullName(sessions[0])))
	case len(sessions) == 1:
		return sessions, nil
	case isUnknown:
		return nil, hint.Wrap(fmt.Errorf("%q is no commit, and no note has a session of that id", name), "ctx log lists both; ctx sync fetches notes")
	case err != nil:
		return nil, err
	}
	return commitTombstones(ctx, repo, name, commits)
}

// sessionOf returns the tombstone for all of a record's session.
func sessionOf(record notes.Record) notes.Tombstone {
	program, id := record.Session()
	return notes.Tombstone{Agent: program, Session: id}
}

func fullName(session notes.Tombstone) string { return session.Agent + ":" + session.Session }

func sessionsNamed(ctx context.Context, repo *git.Repo, name string) ([]notes.Tombstone, error) {
	exact, partial := map[string]notes.Tombstone{}, map[string]notes.Tombstone{}
	consider := func(session notes.Tombstone) {
		switch {
		case session.Session == "":
		case name == session.Session || name == fullName(session):
			exact[fullName(session)] = session
		case len(name) >= minPrefix && strings.HasPrefix(session.Session, name):
			partial[fullName(session)] = session
		}
	}
	err := eachNote(ctx, repo, func(_ string, note *notes.Note) {
		for _, record := range note.Records() {
			consider(sessionOf(record))
		}
	})
	for _, session := range archive.Open(repo.Env).Sessions() {
		consider(session)
	}
	// Named in full, a session can be forgotten before any note has it.
	if program, id, _ := strings.Cut(name, ":"); id != "" && slices.Contains(agent.Names(), program) {
		exact[name] = notes.Tombstone{Agent: program, Session: id}
	}
	if len(exact) == 0 {
		exact = partial
	}
	return inOrder(exact), err
}

func inOrder(tombstones map[string]notes.Tombstone) []notes.Tombstone {
	return slices.SortedFunc(maps.Values(tombstones), func(a, b notes.Tombstone) int { return strings.Compare(fullName(a), fullName(b)) })
}

func commitsNamed(ctx context.Context, repo *git.Repo, name string) ([]string, error) {
	commit, err := repo.ResolveCommit(ctx, name)
	switch {
	case err == nil:
		return []string{commit}, nil
	case git.IsID(name):
		// A note outlives its commit.
		if found, _ := notes.In(repo).Read(ctx, name); found[name] != nil {
			return []string{name}, nil
		}
	case strings.Contains(name, ".."):
		out, err := repo.Run(ctx, "rev-list", "--end-of-options", name, "--")
		return strings.Fields(string(out)), err
	}
	return nil, err
}

// commitTombstones names records, not sessions: what a session did for other commits stays.
func commitTombstones(ctx context.Context, repo *git.Repo, name string, commits []string) ([]notes.Tombstone, error) {
	var tombstones []notes.Tombstone
	found := false
	err := eachNoteOf(ctx, repo, commits, func(_ string, note *notes.Note) {
		found = true
		if ids := proseIDs(note); len(ids) > 0 {
			tombstones = append(tombstones, notes.Tombstone{Records: ids})
		}
	})
	if err == nil && !found {
		err = hint.Negative(fmt.Errorf("%s has no note", name))
	}
	return tombstones, err
}

// proseIDs includes the ids under which the same text would be recorded later:
// a call that had not ended, and a message that turns out to be the last.
func proseIDs(note *notes.Note) []string {
	twins := map[notes.Kind]notes.Kind{
		notes.KindStarted: notes.KindCall, notes.KindCall: notes.KindStarted,
		notes.KindMessage: notes.KindClosing, notes.KindClosing: notes.KindMessage,
	}
	var ids []string
	for _, record := range note.Filter(notes.Record.IsProse).Records() {
		ids = append(ids, record.ID)
		if twin, has := twins[record.Kind]; has {
			ids = append(ids, string(twin)+strings.TrimPrefix(record.ID, string(record.Kind)))
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
