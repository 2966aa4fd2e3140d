package capture

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/rewrite"
	"github.com/git-ctx/ctx/internal/rewrite/recovery"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/store/outcome"
)

// carryTime bounds the carrying of notes. Past it, git's own copy stands, and
// look-up recovers the rest.
const carryTime = 10 * time.Second

// Prepare notes where the commit that is about to be made comes from. It is the
// prepare-commit-msg hook.
func (r *Recorder) Prepare(ctx context.Context) error { return rewrite.New(r.repo).Prepare(ctx) }

// Applied carries a note to the commit that git am made. It is the post-applypatch hook.
func (r *Recorder) Applied(ctx context.Context) error {
	if r.repo.Has("rebase-apply/rebasing") { // the notes are carried at its end
		return r.mend(ctx)
	}
	return r.carry(ctx, rewrite.New(r.repo).Applied)
}

// Rewritten carries notes through an amend or a rebase. It is the post-rewrite
// hook, whose argument and input it takes.
func (r *Recorder) Rewritten(ctx context.Context, command, input string) error {
	mendErr := r.mend(ctx) // a rebase has run no other hook
	pairs, carrier := rewrite.ParsePairs(input), rewrite.New(r.repo)
	err := r.carry(ctx, func(ctx context.Context) (rewrite.Succession, error) {
		if command == "amend" && len(pairs) == 1 {
			return carrier.Amended(ctx, pairs[0])
		}
		succession, err := carrier.Rebased(ctx, pairs)
		if err != nil {
			return succession, err
		}
		return succession, r.rememberRebased(pairs)
	})
	return errors.Join(err, mendErr)
}

// rememberRebased enters in the history the picks that ran no commit hook.
func (r *Recorder) rememberRebased(pairs []rewrite.Pair) error {
	known := r.history.Read().Latest()
	original := map[string]bool{}
	for _, pair := range pairs {
		if known[pair.New].Commit == "" {
			soFar, squashed := original[pair.New]
			original[pair.New] = known[pair.Old].Original && (soFar || !squashed)
		}
	}
	var events []outcome.Outcome
	for commit, isOriginal := range original {
		events = append(events, outcome.Outcome{Commit: commit, Cause: outcome.Replayed, Detail: "rebase", Original: isOriginal})
	}
	return r.history.Add(events...)
}

func (r *Recorder) carryTo(ctx context.Context, m move) error {
	return r.carry(ctx, func(ctx context.Context) (rewrite.Succession, error) {
		return rewrite.New(r.repo).Committed(ctx, m.Commit, m.recent)
	})
}

func (r *Recorder) carry(ctx context.Context, work func(context.Context) (rewrite.Succession, error)) error {
	carrying, cancel := context.WithTimeout(ctx, carryTime)
	defer cancel()
	succession, err := work(carrying)
	if len(succession.Heirs) == 0 {
		return err
	}
	return errors.Join(err, r.queueUnhooked(ctx), r.bequeath(succession.Heirs), r.recordResolved(ctx, succession.Resolved))
}

// bequeath has what is still to come for a queued commit go to its heirs too.
func (r *Recorder) bequeath(heirs map[string][]string) (err error) {
	for _, entry := range r.queue.Entries() {
		had := len(entry.Heirs)
		for _, old := range append([]string{entry.Commit}, entry.Heirs...) {
			for _, heir := range heirs[old] {
				if heir != entry.Commit && !slices.Contains(entry.Heirs, heir) {
					entry.Heirs = append(entry.Heirs, heir)
				}
			}
		}
		if len(entry.Heirs) > had {
			err = errors.Join(err, r.queue.Put(entry))
		}
	}
	return err
}

// recordResolved looks for the sessions that resolved the commits' conflicts.
func (r *Recorder) recordResolved(ctx context.Context, commits []string) error {
	if len(commits) == 0 {
		return nil
	}
	entries := make([]outcome.Outcome, len(commits))
	for i, commit := range commits {
		entries[i] = outcome.Outcome{Commit: commit, Pending: outcome.Pending{WorkTree: r.repo.WorkTree, Urgent: true}}
		if err := r.queue.Put(entries[i]); err != nil {
			return err
		}
	}
	return r.settleBy(ctx, time.Now().Add(r.settings(ctx).Deadline), entries)
}

// withHeirs returns the findings' notes, and their heirs' parts of them. Where a
// finding has no new claim, the lines have been shared out already, and an heir
// gets only more prose of the sessions that it has.
func (r *Recorder) withHeirs(ctx context.Context, entries map[string]outcome.Outcome, findings map[string]finding) (map[string]*notes.Note, error) {
	var family []string
	for id := range findings {
		if heirs := entries[id].Heirs; len(heirs) > 0 {
			family = append(append(family, id), heirs...)
		}
	}
	stored, err := r.store.Read(ctx, family...)
	fresh := map[string]*notes.Note{}
	for id, f := range findings {
		own := f.note
		if f.Lines > 0 && f.Lines <= entries[id].Lines {
			own = own.Filter(func(record notes.Record) bool { return record.Kind != notes.KindFile })
		}
		fresh[id] = notes.Merge(fresh[id], own)
		for _, heir := range entries[id].Heirs {
			part := f.note
			if creditedLines(f.note) <= creditedLines(stored[id]) && stored[id] != nil {
				part = sequel(stored[heir], f.note)
			}
			fresh[heir] = notes.Merge(fresh[heir], part)
		}
	}
	maps.DeleteFunc(fresh, func(_ string, note *notes.Note) bool { return note.Len() == 0 })
	return fresh, err
}

func creditedLines(note *notes.Note) (count int) {
	for _, claim := range note.Files() {
		for _, run := range claim.Runs {
			if run.Origin.Credited() {
				count += len(run.Prints)
			}
		}
	}
	return count
}

// sequel returns the records of later that are of the sessions in note.
func sequel(note, later *notes.Note) *notes.Note {
	sessionOf := func(record notes.Record) provenance.SessionName {
		agent, id := record.Session()
		return provenance.SessionName{Agent: agent, ID: id}
	}
	has := map[provenance.SessionName]bool{}
	for _, record := range note.Records() {
		has[sessionOf(record)] = has[sessionOf(record)] || record.Kind == notes.KindSession
	}
	return later.Filter(func(record notes.Record) bool { return has[sessionOf(record)] })
}

// Recovered is a commit that got the note of those that it was rewritten from.
type Recovered struct {
	Commit git.Commit
	recovery.Found
}

// backfillRewritten stores the notes that look-up would recover.
func (r *Recorder) backfillRewritten(ctx context.Context, options BackfillOptions) ([]Recovered, error) {
	noted, err := r.store.List(ctx)
	if err != nil || len(noted) == 0 {
		return nil, err
	}
	commits, err := r.repo.Commits(ctx, options.revListArgs()...)
	if err != nil {
		return nil, err
	}
	commits = slices.DeleteFunc(commits, func(commit git.Commit) bool { return noted[commit.ID] != nil })
	found, err := recovery.New(r.repo).FindFor(ctx, commits)
	var recovered []Recovered
	fresh := map[string]*notes.Note{}
	for _, commit := range commits {
		if f, ok := found[commit.ID]; ok {
			recovered, fresh[commit.ID] = append(recovered, Recovered{commit, f}), f.Note
		}
	}
	if err != nil || options.DryRun {
		return recovered, err
	}
	return recovered, r.store.Add(ctx, fresh)
}
