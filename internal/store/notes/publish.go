package notes

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/notetree"
)

// PublishOptions says what [Store.Publish] may send, and where.
type PublishOptions struct {
	Remote Remote
	Level  Level
	// Commits are ids that the code's remote has. Only the notes on them and on
	// their ancestors leave, and additions to the notes that Remote has already.
	Commits []string
	// DryRun fetches, but sends nothing.
	DryRun bool
}

// A Publication is what left, or in a dry run would leave: the records that the
// remote lacked.
type Publication struct {
	Notes      map[string]*Note // by commit
	Tombstones *Note
}

// Publish adds the changed local notes, and all tombstones, to a remote's notes.
// It withholds the fingerprints and excerpts of a file that is no longer part of
// its commit. It never forces, retries when another push gets in first, and does
// not contact the remote if nothing has changed.
func (s *Store) Publish(ctx context.Context, options PublishOptions) (Publication, error) {
	if _, err := ParseLevel(string(options.Level)); err != nil {
		return Publication{}, err
	}
	p := &publisher{view: s.view(ctx), store: s, options: options, shared: map[string]*Note{}}
	defer p.Close()
	if err := p.begin(ctx); err != nil || p.local.Commit == "" {
		return Publication{}, err
	}
	if needed, err := p.isNeeded(ctx); err != nil || !needed {
		return Publication{}, err
	}
	if err := s.exchange(ctx, p.view, options.Remote, func(tip notetree.Tip) error { return p.send(ctx, tip) }); err != nil {
		return Publication{}, err
	}
	return p.sent, p.refused
}

// Waiting returns the commits whose changed notes [Store.Publish] would hold back,
// because options.Commits do not lead to them. It does not contact the remote.
func (s *Store) Waiting(ctx context.Context, options PublishOptions) ([]string, error) {
	p := &publisher{view: s.view(ctx), store: s, options: options}
	defer p.Close()
	if err := p.begin(ctx); err != nil || p.local.Commit == "" {
		return nil, err
	}
	_, waiting, err := p.due(ctx, p.fetched)
	return waiting, err
}

type publisher struct {
	view
	store   *Store
	options PublishOptions
	local   notetree.Tip
	fetched notetree.Tip     // the remote's notes as they were last fetched
	shared  map[string]*Note // the part of each local note that may leave
	sent    Publication
	refused error // notes that are too large, which do not hold up the others
}

// begin finishes interrupted writes, and reads the two tips.
func (p *publisher) begin(ctx context.Context) (err error) {
	if err := errors.Join(checkCommits(p.options.Commits), p.store.Recover(ctx)); err != nil {
		return err
	}
	if p.local, err = p.Tip(Ref); err == nil {
		p.fetched, err = p.Tip(notetree.TrackingRef(p.options.Remote.Name))
	}
	return err
}

func (p *publisher) isNeeded(ctx context.Context) (bool, error) {
	due, _, err := p.due(ctx, p.fetched)
	if err != nil || len(due) > 0 {
		return true, err
	}
	ours, err := p.tombstones(ctx, p.local)
	if err != nil || ours.Len() == 0 {
		return false, err
	}
	theirs, err := p.tombstones(ctx, p.fetched)
	return ours.without(theirs).Len() > 0, err
}

// due splits the commits whose notes may have changed into those that the
// remote has, and those that must wait.
func (p *publisher) due(ctx context.Context, remote notetree.Tip) (due, waiting []string, err error) {
	changed, err := p.unpublished(remote)
	if err != nil {
		return nil, nil, err
	}
	var followed, first []string
	for _, commit := range changed {
		published, err := p.Find(remote, commit)
		if err != nil {
			return nil, nil, err
		}
		// A note that has left shows that its commit did, though the branch may be gone by now.
		if len(published) > 0 {
			followed = append(followed, commit)
		} else {
			first = append(first, commit)
		}
	}
	if followed, err = p.repo.PresentCommits(ctx, followed); err != nil {
		return nil, nil, err
	}
	due, err = p.repo.ReachableAgain(ctx, "published", first, p.options.Commits)
	due = distinct(append(due, followed...))
	waiting = slices.DeleteFunc(changed, func(commit string) bool {
		_, isDue := slices.BinarySearch(due, commit)
		return isDue
	})
	return due, waiting, err
}

func (p *publisher) send(ctx context.Context, remote notetree.Tip) error {
	due, waiting, err := p.due(ctx, remote)
	if err != nil {
		return err
	}
	changed, err := p.plan(ctx, remote, due)
	if err != nil || p.options.DryRun {
		return err
	}
	var contents map[string][]byte
	if contents, p.refused = encodeNotes(changed); len(contents) > 0 {
		update := notetree.Update{Base: remote, Notes: contents, Message: "Notes published by ctx"}
		if remote.Commit, err = p.store.push(ctx, p.options.Remote, update); err != nil {
			return err
		}
	}
	maps.DeleteFunc(p.sent.Notes, func(commit string, _ *Note) bool { return contents[commit] == nil })
	p.remember(remote.Commit, waiting)
	return nil
}

// plan returns the remote's notes that must change, and sets p.sent.
func (p *publisher) plan(ctx context.Context, remote notetree.Tip, due []string) (map[string]*Note, error) {
	_, ledger, err := p.everything(ctx)
	if err != nil {
		return nil, err
	}
	id := ledgerID(p.local.Commit)
	theirs, err := p.readAt(ctx, remote, append(slices.Clone(due), id))
	if err != nil {
		return nil, err
	}
	p.sent = Publication{Notes: map[string]*Note{}, Tombstones: ledger.without(theirs[id])}
	changed := map[string]*Note{}
	if p.sent.Tombstones.Len() > 0 {
		if changed, err = p.scrubbed(ctx, remote, ledger); err != nil {
			return nil, err
		}
		changed[id] = Merge(theirs[id], ledger.Note)
	}
	if err := p.share(ctx, due); err != nil {
		return nil, err
	}
	for _, commit := range due {
		union := ledger.apply(Merge(theirs[commit], p.shared[commit]))
		news := union.without(theirs[commit]).without(ledger.Note)
		if news.Len() > 0 {
			changed[commit], p.sent.Notes[commit] = union, news
		}
	}
	return changed, nil
}

// share fills p.shared for the commits. A retry finds that work done.
func (p *publisher) share(ctx context.Context, commits []string) error {
	commits = slices.DeleteFunc(slices.Clone(commits), func(commit string) bool { return p.shared[commit] != nil })
	local, err := p.readAt(ctx, p.local, commits)
	if err != nil {
		return err
	}
	shared, err := p.store.Shared(ctx, local, p.options.Level)
	maps.Copy(p.shared, shared)
	return err
}

// Shared returns the part of each commit's note that may leave the machine at a level.
func (s *Store) Shared(ctx context.Context, notes map[string]*Note, level Level) (map[string]*Note, error) {
	shared := make(map[string]*Note, len(notes))
	err := s.repo.Changes(ctx, slices.Sorted(maps.Keys(notes)), nil, func(commit string, changes []git.Change) error {
		shared[commit] = withoutAmendedOut(notes[commit], changes).Shared(level)
		return nil
	})
	return shared, err
}

// without returns the records that other lacks.
func (n *Note) without(other *Note) *Note {
	return n.Filter(func(r Record) bool { return other.get(r.identity()) != r })
}
