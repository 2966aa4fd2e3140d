package replay

import (
	"math"

	"github.com/git-ctx/ctx/internal/system/lines"
)

// tooManyToRetype lines of one edit are more than a person writes alike, imports aside.
const tooManyToRetype = 5

// A tally counts the telling lines of one edit that no author has taken out since.
type tally struct {
	back       int // in the commit, changed or not
	particular int // those of them that are no imports
	altered    int
	missing    []grave
}

// stands reports whether enough of an edit came back. Nothing in a log shows that a
// person threw an edit away, but whoever starts again repeats only a few of its lines.
func (c *tally) stands(by *Author) bool {
	switch {
	case by.Awaited:
		return len(c.missing)+c.altered == 0
	case by.Doubtful && len(c.missing)+c.altered > 0:
		return c.particular >= tooManyToRetype
	}
	return c.back >= len(c.missing) || c.particular >= tooManyToRetype
}

// dropAbandoned takes their lines from the edits that do not stand, and returns those
// edits. Buried are the lines that were not found again, and onDisk is as for [Tree.Finish].
func (t *Tree) dropAbandoned(buried map[*line]cause, onDisk func(name string) []string) map[*Author]bool {
	abandoned, waiting := map[*Author]bool{}, map[*File]map[lines.Key]int{}
	for by, c := range t.tallies(buried) {
		if c.stands(by) {
			continue
		}
		// The rest may be waiting for a later commit.
		var missing []grave
		for _, g := range c.missing {
			if waiting[g.file] == nil {
				waiting[g.file] = lines.Count(lines.NewText(onDisk(g.file.path)).Keys)
			}
			if waiting[g.file][g.lines[g.at].key] == 0 {
				missing = append(missing, g)
			}
		}
		c.back, c.missing = c.back+len(c.missing)-len(missing), missing
		abandoned[by] = !c.stands(by)
	}
	for _, f := range t.changed {
		for j, l := range f.lines {
			if abandoned[l.author] {
				f.lines[j] = &line{text: l.text, key: l.key, seen: math.MaxInt}
			}
		}
	}
	return abandoned
}

func (t *Tree) tallies(buried map[*line]cause) map[*Author]*tally {
	if len(t.graves) == 0 {
		return nil
	}
	tallies, committed := map[*Author]*tally{}, map[lines.Key]bool{}
	of := func(by *Author) *tally {
		if tallies[by] == nil {
			tallies[by] = &tally{}
		}
		return tallies[by]
	}
	for _, f := range t.changed {
		for _, l := range f.lines {
			if committed[l.key] = true; l.author == nil || lines.Stock(l.text) {
				continue
			}
			c := of(l.author)
			if c.back++; l.fate == Altered {
				c.altered++
				committed[lines.KeyOf(l.wrote)] = true
			} else if !lines.Import(l.text) {
				c.particular++
			}
		}
	}
	type written struct {
		by  *Author
		key lines.Key
	}
	counted := map[written]bool{}
	for _, g := range t.graves {
		l := g.lines[g.at]
		if why := buried[l]; why != lost && why != unplaced || lines.Stock(l.text) || counted[written{l.author, l.key}] {
			continue
		}
		if counted[written{l.author, l.key}] = true; !committed[l.key] && t.takenOut[l.key] <= l.author.ID && g.file.inParent(l.key) == 0 {
			of(l.author).missing = append(of(l.author).missing, g)
		}
	}
	return tallies
}
