package notes

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/store/notetree"
)

// maxLaterWrites is how many writes of other work trees may have followed git's copy.
const maxLaterWrites = 20

// UndoCopies gives commits back the notes that they had before git copied those
// of some others onto them. Taking the copied records out would not do, since a
// commit can rightly have the same ones.
func (s *Store) UndoCopies(ctx context.Context, copied map[string][]string) error {
	if len(copied) == 0 {
		return nil
	}
	v := s.view(ctx)
	defer v.Close()
	now, before, err := v.aroundCopy()
	if err != nil || before.Commit == "" {
		return err
	}
	restored := map[string]*Note{}
	for commit, sources := range copied {
		current, currentErr := v.readAt(ctx, now, []string{commit})
		earlier, err := v.readAt(ctx, before, append(sources, commit))
		if err := cmp.Or(currentErr, err); err != nil {
			return err
		}
		// Otherwise the copy was an earlier rewrite's, or something else has been added since.
		if current[commit].Len() > 0 && current[commit].Equal(Merge(slices.Collect(maps.Values(earlier))...)) {
			restored[commit] = earlier[commit]
		}
	}
	return s.Replace(ctx, restored)
}

// aroundCopy returns the state of the notes now, and before git's latest copy if there is one.
func (v view) aroundCopy() (now, before notetree.Tip, err error) {
	now, err = v.Tip(Ref)
	for tip, steps := now, 0; err == nil && tip.Commit != "" && steps < maxLaterWrites; steps++ {
		isCopy := strings.Contains(tip.Message, "'git notes copy'") || strings.Contains(tip.Message, "'git rebase'")
		if tip, err = v.Tip(tip.Parent); isCopy {
			return now, tip, err
		}
	}
	return now, notetree.Tip{}, err
}
