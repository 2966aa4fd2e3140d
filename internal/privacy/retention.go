package privacy

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/store/notetree"
)

// Expired returns the tombstones for the prose from before cutoff. Since
// tombstones are shared, it leaves teammates' notes alone unless everyone is set.
func Expired(ctx context.Context, repo *git.Repo, cutoff time.Time, everyone bool) ([]notes.Tombstone, error) {
	e := expiry{cutoff, map[string]notes.Tombstone{}, map[string][]string{}}
	var err error
	if everyone {
		err = eachNote(ctx, repo, e.visit)
	} else {
		err = eachLocalNote(ctx, repo, e.visit)
	}
	if err != nil {
		return nil, err
	}
	tombstones := inOrder(e.sessions)
	commits, err := repo.CommitsByID(ctx, slices.Sorted(maps.Keys(e.undated)))
	for _, commit := range commits {
		if commit.Author.When.Before(cutoff) {
			tombstones = append(tombstones, notes.Tombstone{Records: e.undated[commit.ID]})
		}
	}
	return tombstones, err
}

type expiry struct {
	cutoff   time.Time
	sessions map[string]notes.Tombstone
	undated  map[string][]string // by commit, whose age stands in: prose of sessions that have no times
}

func (e expiry) visit(commit string, note *notes.Note) {
	prose, dated := note.Filter(notes.Record.IsProse).Records(), map[string]bool{}
	for _, record := range prose {
		if when, t := record.Time(), e.tombstone(record); !when.IsZero() && t.Session != "" {
			dated[fullName(t)] = true
			if when.Before(e.cutoff) {
				e.sessions[fullName(t)] = t
			}
		}
	}
	for _, record := range prose {
		if !dated[fullName(e.tombstone(record))] {
			e.undated[commit] = append(e.undated[commit], record.ID)
		}
	}
}

func (e expiry) tombstone(record notes.Record) notes.Tombstone {
	agent, session := record.Session()
	return notes.Tombstone{Agent: agent, Session: session, Before: e.cutoff}
}

func eachLocalNote(ctx context.Context, repo *git.Repo, visit func(commit string, note *notes.Note)) error {
	tip, err := tipOf(ctx, repo, notes.Ref)
	if err != nil {
		return err
	}
	var commits []string
	if err := notetree.List(ctx, repo, tip, func(commit, _ string) { commits = append(commits, commit) }); err != nil {
		return err
	}
	slices.Sort(commits)
	return eachNoteOf(ctx, repo, slices.Compact(commits), visit)
}

// tipOf returns "" for a ref that does not exist.
func tipOf(ctx context.Context, repo *git.Repo, ref string) (string, error) {
	return repo.Line(ctx, "rev-list", "--no-walk", "--ignore-missing", ref, "--")
}
