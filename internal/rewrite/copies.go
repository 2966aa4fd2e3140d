package rewrite

import (
	"context"
	"strings"

	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/store/notetree"
)

// maxLaterWrites is how many writes of other work trees may have followed git's copy.
const maxLaterWrites = 20

// undoCopies gives commits back the notes that they had before git copied those
// of some others onto them. Taking the copied records out would not do, since a
// commit can rightly have the same ones.
func (c Carrier) undoCopies(ctx context.Context, copied map[string][]string) error {
	if len(copied) == 0 {
		return nil
	}
	reader := notetree.Open(ctx, c.repo)
	defer reader.Close()
	now, before, err := aroundCopy(reader)
	if err != nil || before.Commit == "" {
		return err
	}
	restored := map[string]*notes.Note{}
	for commit, sources := range copied {
		current, err := unionAt(reader, now, commit)
		if err != nil {
			return err
		}
		expected, err := unionAt(reader, before, append(sources, commit)...)
		if err != nil {
			return err
		}
		// Otherwise the copy was an earlier rewrite's, or something else has been added since.
		if current.Len() > 0 && current.Equal(expected) {
			if restored[commit], err = unionAt(reader, before, commit); err != nil {
				return err
			}
		}
	}
	return c.store.Replace(ctx, restored)
}

// aroundCopy returns the state of the notes now, and before git's latest copy if there is one.
func aroundCopy(reader *notetree.Reader) (now, before notetree.Tip, err error) {
	now, err = reader.Tip(notes.Ref)
	for tip, steps := now, 0; err == nil && tip.Commit != "" && steps < maxLaterWrites; steps++ {
		isCopy := strings.Contains(tip.Message, "'git notes copy'") || strings.Contains(tip.Message, "'git rebase'")
		if tip, err = reader.Tip(tip.Parent); isCopy {
			return now, tip, err
		}
	}
	return now, notetree.Tip{}, err
}

func unionAt(reader *notetree.Reader, tip notetree.Tip, commits ...string) (*notes.Note, error) {
	var parts []*notes.Note
	for _, commit := range commits {
		entries, err := reader.Find(tip, commit)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			blob, err := reader.Blob(entry.Blob, notes.MaxSize)
			if err != nil {
				return nil, err
			}
			parts = append(parts, notes.Parse(blob.Data))
		}
	}
	return notes.Merge(parts...), nil
}
