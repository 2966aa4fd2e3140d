package archive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// Forget removes the text that tombstones name, and keeps it from being archived
// again. It does not create an archive.
func (a *Archive) Forget(ctx context.Context, tombstones []notes.Tombstone) error {
	if exists, err := a.exists(); err != nil || !exists || len(tombstones) == 0 {
		return err
	}
	return a.locked(ctx, func() error {
		forgotten, err := a.readLedger()
		// Written first, the ledger lets any later run finish this one.
		if forgotten.bury(tombstones); err == nil {
			err = a.writeJSON(ledgerFile, forgotten)
		}
		all, unread := a.list()
		if len(unread) > 0 {
			err = errors.Join(err, hint.Wrap(fmt.Errorf("the text may remain: %w", errors.Join(unread...)), "delete what cannot be read"))
		}
		return errors.Join(err, a.erase(ctx, all, forgotten))
	})
}

// erase brings every copy into line with a ledger.
func (a *Archive) erase(ctx context.Context, all contents, forgotten ledger) (problems error) {
	for _, copies := range all {
		for _, c := range copies {
			if forgotten.dooms(c.label) {
				problems = errors.Join(problems, a.remove(c))
			} else if c.Erased != forgotten.digest(c.label) {
				problems = errors.Join(problems, a.siftAgain(ctx, c, sieve{ledger: forgotten}))
			}
		}
	}
	return problems
}

// Affected returns how many archived sessions the tombstones would take text from.
func (a *Archive) Affected(tombstones []notes.Tombstone) (sessions int) {
	forgotten, _ := a.readLedger() // Forget reports it
	forgotten.bury(tombstones)
	for _, copies := range a.readable() {
		if slices.ContainsFunc(copies, func(c stored) bool { return forgotten.dooms(c.label) || c.Erased != forgotten.digest(c.label) }) {
			sessions++
		}
	}
	return sessions
}

// Sessions returns a tombstone for each archived session.
func (a *Archive) Sessions() (tombstones []notes.Tombstone) {
	for _, copies := range a.readable() {
		tombstones = append(tombstones, notes.Tombstone{Agent: copies[0].Agent, Session: copies[0].Session})
	}
	return tombstones
}

// Expired returns the tombstones for the text from before cutoff, of the
// sessions that worked in one of the work trees.
func (a *Archive) Expired(workTrees []string, cutoff time.Time) []notes.Tombstone {
	return a.expired(func(o outline) time.Time {
		for _, dir := range a.dirsOf(o) {
			for _, tree := range workTrees {
				if _, inside := below(resolved(tree), resolved(dir)); inside {
					return cutoff
				}
			}
		}
		return time.Time{}
	})
}

// ExpiredAnywhere is [Archive.Expired] for every project. With a zero cutoff,
// each has that of its own ctx.retention.
func (a *Archive) ExpiredAnywhere(ctx context.Context, cutoff time.Time) ([]notes.Tombstone, error) {
	var problem error
	now, known := time.Now(), &projects{archive: a}
	tombstones := a.expired(func(o outline) time.Time {
		if !cutoff.IsZero() {
			return cutoff
		}
		projects, err := known.of(ctx, o)
		problem = cmp.Or(problem, err)
		return projects.cutoff(now)
	})
	return tombstones, problem
}

func (a *Archive) expired(cutoffOf func(outline) time.Time) (tombstones []notes.Tombstone) {
	for _, copies := range a.readable() {
		cutoff := cutoffOf(latest(copies).outline)
		if c := copies[0]; c.Session != "" && slices.ContainsFunc(copies, func(c stored) bool { return c.First.Before(cutoff) }) {
			tombstones = append(tombstones, notes.Tombstone{Agent: c.Agent, Session: c.Session, Before: cutoff})
		}
	}
	return tombstones
}

func resolved(dir string) string {
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		return target
	}
	return dir
}

// readable is list for a caller that leaves problems to others to report.
func (a *Archive) readable() contents {
	if exists, err := a.exists(); err != nil || !exists {
		return nil
	}
	all, _ := a.list()
	return all
}
