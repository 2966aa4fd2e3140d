package rewrite

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
)

// The folders of a rebase in progress. Git removes them when it ends.
const (
	rebaseMerge = "rebase-merge"
	rebaseApply = "rebase-apply"
	amendLog    = rebaseMerge + "/ctx-amended"
)

// A Pair is git's word that one commit became another.
type Pair struct{ Old, New string }

// ParsePairs reads the input of the post-rewrite hook.
func ParsePairs(text string) (pairs []Pair) {
	for line := range strings.Lines(text) {
		if ids := strings.Fields(line); len(ids) >= 2 && git.IsID(ids[0]) && git.IsID(ids[1]) {
			pairs = append(pairs, Pair{ids[0], ids[1]})
		}
	}
	return pairs
}

// logAmend keeps an amend for the end of the rebase, where git leaves out those
// that an exec line or a break made.
func (c Carrier) logAmend(pair Pair) error {
	file, err := os.OpenFile(filepath.Join(c.repo.GitDir, amendLog), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, pair.Old, pair.New)
	return errors.Join(err, file.Close())
}

// Rebased carries the notes of a whole rebase, and corrects git's own copy.
func (c Carrier) Rebased(ctx context.Context, pairs []Pair) (Succession, error) {
	p, err := c.planOf(ctx, pairs)
	if err != nil {
		return Succession{}, err
	}
	groups, misled := p.groups(pairs)
	if err := c.store.UndoCopies(ctx, misled); err != nil {
		return Succession{}, err
	}
	succession, _, err := c.carry(ctx, groups...)
	return succession, err
}

// A plan is what a rebase really did. Git's pairs alone mislead: they give a
// commit that was split or followed by a new one to the last of those, and one
// that was skipped or came out empty to the commit before it.
type plan struct {
	made     []string          // oldest first
	kept     map[string]bool   // old commits that are still beneath them
	squashed map[string]bool   // old commits that were meant to join the one before
	amended  map[string]string // while the rebase ran
	stopped  bool              // at a conflict that no commit hook saw resolved
}

func (c Carrier) planOf(ctx context.Context, pairs []Pair) (plan, error) {
	p := plan{kept: map[string]bool{}, squashed: squashedIn(c.repo.ReadFile(rebaseMerge + "/done")), amended: map[string]string{}}
	for _, pair := range ParsePairs(c.repo.ReadFile(amendLog)) {
		p.amended[pair.Old] = pair.New
	}
	dir := rebaseMerge
	if !c.repo.Has(dir) {
		dir, p.stopped = rebaseApply, c.repo.Has(rebaseApply+"/onto")
	}
	onto, oldTip := c.repo.ReadFile(dir+"/onto"), c.repo.ReadFile(dir+"/orig-head")
	if !git.IsID(onto) || !git.IsID(oldTip) { // every patch applied, or another program is calling
		for i, pair := range pairs {
			p.made, p.squashed[pair.Old] = append(p.made, pair.New), i > 0 && pairs[i-1].New == pair.New
		}
		p.made = slices.Compact(p.made)
		return p, nil
	}
	out, err := c.repo.Run(ctx, "rev-list", "--topo-order", "--reverse", "--parents", "HEAD", "^"+onto, "^"+oldTip, "--")
	for line := range strings.Lines(string(out)) {
		ids := strings.Fields(line)
		p.made = append(p.made, ids[0])
		for _, parent := range ids[1:] {
			p.kept[parent] = true
		}
	}
	return p, err
}

func squashedIn(done string) map[string]bool {
	squashed := map[string]bool{}
	for line := range strings.Lines(done) {
		if words := strings.Fields(line); len(words) > 1 && slices.Contains([]string{"squash", "s", "fixup", "f"}, words[0]) {
			if i := slices.IndexFunc(words, git.IsID); i > 0 {
				squashed[words[i]] = true
			}
		}
	}
	return squashed
}

// final follows a commit through the amends that came after its pick.
func (p plan) final(id string, made map[string]bool) string {
	for range len(p.amended) {
		if next := p.amended[id]; next != "" && !made[id] {
			id = next
		}
	}
	return id
}

// groups returns each picked commit with those squashed into it, and all the
// commits made since the pick before. Misled has, for each commit to which git
// may have copied too much, the commits that it copied from.
func (p plan) groups(pairs []Pair) (groups []group, misled map[string][]string) {
	made := setOf(p.made)
	sources, copied, wrong := map[string][]string{}, map[string][]string{}, map[string]bool{}
	for _, pair := range pairs {
		heir := p.final(pair.New, made)
		switch copied[pair.New] = append(copied[pair.New], pair.Old); {
		case pair.Old == heir || slices.Contains(sources[heir], pair.Old):
		case !made[heir] || p.kept[pair.Old] || sources[heir] != nil && !p.squashed[pair.Old]:
			wrong[pair.New] = true
		default:
			sources[heir] = append(sources[heir], pair.Old)
		}
	}
	amends := setOf(slices.Collect(maps.Values(p.amended)))
	start := 0
	for i, id := range p.made {
		if sources[id] != nil || wrong[id] {
			if sources[id] != nil {
				heirs := p.made[start : i+1]
				onlyPicked := len(sources[id]) == 1 && !slices.ContainsFunc(heirs, func(heir string) bool { return amends[heir] })
				groups = append(groups, group{replaced: sources[id], heirs: heirs, partial: onlyPicked, unexamined: p.stopped})
			}
			wrong[id], start = wrong[id] || i > start, i+1
		}
	}
	misled = map[string][]string{}
	for id, isWrong := range wrong {
		if isWrong && copied[id] != nil {
			misled[id] = copied[id]
		}
	}
	return groups, misled
}

func setOf(ids []string) map[string]bool {
	set := make(map[string]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}
