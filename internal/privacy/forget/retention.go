package forget

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/archive"
	"github.com/git-ctx/ctx/internal/store/notes"
)

// Expired plans to forget what is from before cutoff. Since tombstones are shared,
// it leaves teammates' notes alone unless everyone is set.
func Expired(ctx context.Context, repo *git.Repo, cutoff time.Time, everyone bool) (Plan, error) {
	e, each := expiry{cutoff, map[string]notes.Tombstone{}, map[string][]string{}}, eachLocalNote
	if everyone {
		each = eachNote
	}
	if err := each(ctx, repo, e.visit); err != nil {
		return Plan{}, err
	}
	commits, err := repo.CommitsByID(ctx, slices.Sorted(maps.Keys(e.undated)))
	if err != nil {
		return Plan{}, err
	}
	tombstones := inOrder(e.sessions)
	for _, commit := range commits {
		if commit.Author.When.Before(cutoff) {
			tombstones = append(tombstones, notes.Tombstone{Records: e.undated[commit.ID]})
		}
	}
	return plan(ctx, repo, tombstones, archive.Open(repo.Env).Expired(repo.WorkTreeRoots(), cutoff))
}

type expiry struct {
	cutoff   time.Time
	sessions map[string]notes.Tombstone
	undated  map[string][]string // by commit, whose age stands in: prose of sessions that have no times
}

func (e expiry) visit(commit string, note *notes.Note) {
	prose, dated := note.Filter(notes.Record.IsProse).Records(), map[string]bool{}
	for _, record := range prose {
		if when, t := record.Time(), sessionOf(record); !when.IsZero() && t.Session != "" {
			dated[fullName(t)], t.Before = true, e.cutoff
			if when.Before(e.cutoff) {
				e.sessions[fullName(t)] = t
			}
		}
	}
	for _, record := range prose {
		if !dated[fullName(sessionOf(record))] {
			e.undated[commit] = append(e.undated[commit], record.ID)
		}
	}
}

// PruneArchive removes every project's text from before cutoff from the archive alone, and
// returns the number of sessions that had some. A zero cutoff is each project's own retention.
func PruneArchive(ctx context.Context, env []string, cutoff time.Time, dryRun bool) (sessions int, err error) {
	store := archive.Open(env)
	expired, err := store.ExpiredAnywhere(ctx, cutoff)
	if sessions = store.Affected(expired); !dryRun {
		if failure := store.Forget(ctx, expired); failure != nil {
			return 0, errors.Join(err, failure)
		}
	}
	return sessions, err
}
