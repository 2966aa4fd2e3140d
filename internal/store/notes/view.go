package notes

import (
	"context"
	"slices"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/notetree"
)

// A view reads the notes of any refs, through at most one git process.
type view struct {
	*notetree.Reader
	repo *git.Repo
}

func (s *Store) view(ctx context.Context) view { return view{notetree.Open(ctx, s.repo), s.repo} }

// tips returns the local notes' tip, then the fetched ones.
func (v view) tips(ctx context.Context) ([]notetree.Tip, error) {
	tracking, err := notetree.TrackingRefs(ctx, v.repo)
	if err != nil {
		return nil, err
	}
	var tips []notetree.Tip
	for _, ref := range append([]string{Ref}, tracking...) {
		tip, err := v.Tip(ref)
		if err == nil {
			tip, err = v.Unwrapped(tip)
		}
		if err != nil {
			return nil, err
		}
		tips = append(tips, tip)
	}
	return tips, nil
}

// everything returns all the tips, the local one first, and all their tombstones.
func (v view) everything(ctx context.Context) ([]notetree.Tip, ledger, error) {
	tips, err := v.tips(ctx)
	if err != nil {
		return nil, ledger{}, err
	}
	tombstones, err := v.tombstones(ctx, tips...)
	return tips, newLedger(tombstones), err
}

// tombstones returns the union of the tips' ledger notes.
func (v view) tombstones(ctx context.Context, tips ...notetree.Tip) (*Note, error) {
	first := slices.IndexFunc(tips, func(tip notetree.Tip) bool { return tip.Commit != "" })
	if first < 0 {
		return nil, nil
	}
	id := ledgerID(tips[first].Commit)
	found, err := v.read(ctx, tips, []string{id})
	return onlyTombstones(found[id]), err
}

// readAt is read for one tip.
func (v view) readAt(ctx context.Context, tip notetree.Tip, commits []string) (map[string]*Note, error) {
	return v.read(ctx, []notetree.Tip{tip}, commits)
}

// read returns the union of each commit's copies, with no ledger applied.
func (v view) read(ctx context.Context, tips []notetree.Tip, commits []string) (map[string]*Note, error) {
	blobs := make(map[string][]string, len(commits))
	var all []string
	for _, tip := range tips {
		for _, commit := range commits {
			entries, err := v.Find(tip, commit)
			if err != nil {
				return nil, err
			}
			for _, entry := range entries {
				if !slices.Contains(blobs[commit], entry.Blob) {
					blobs[commit], all = append(blobs[commit], entry.Blob), append(all, entry.Blob)
				}
			}
		}
	}
	if len(all) > 1 { // git fetches a single one as fast by itself
		if err := v.repo.PrefetchBlobs(ctx, all); err != nil {
			return nil, err
		}
	}
	found := make(map[string]*Note, len(blobs))
	for commit, ids := range blobs {
		for _, id := range ids {
			note, err := v.note(id)
			if err != nil {
				return nil, err
			}
			if other := found[commit]; other != nil {
				note = Merge(other, note)
			}
			found[commit] = note
		}
	}
	return found, nil
}

func (v view) note(blob string) (*Note, error) {
	note := &Note{}
	size, err := v.Lines(blob, MaxSize, note.read)
	if size > MaxSize {
		return &Note{damaged: 1, oversized: true}, err
	}
	return note, err
}
