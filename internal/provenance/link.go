package provenance

import (
	"slices"

	"github.com/git-ctx/ctx/internal/system/lines"
)

// enoughHints is how many different lines, each of which may be chance, tie a session to a commit.
const enoughHints = 3

// An account is what the calls explain of one change.
type account struct {
	Change
	findings []finding // one for each line of New, or nil
	removers []*act    // one for each removed line, or nil
	lineless *act      // who made a change that has no lines
}

// A tie is the evidence that one session has a part in the commit.
type tie struct {
	firm  bool
	hints map[lines.Key]bool
	lines int  // that it added or removed
	inked bool // one of them is not blank
}

// linked reports for each session whether its evidence means something. Any line with
// a word does if it was written since the parent commit. Older work is mostly in earlier
// commits, so it needs a line that is particular to it, several lesser ones, or all of
// the commit. Punctuation counts only if it is all of the commit, and blank lines never do.
func (a *attribution) linked(accounts []account) []bool {
	ties, total := make([]tie, len(a.Sessions)), 0
	for _, c := range accounts {
		total += len(c.Added) + len(c.Removed)
		a.weigh(ties, c)
	}
	linked := make([]bool, len(ties))
	for s, t := range ties {
		linked[s] = t.firm || len(t.hints) >= enoughHints || t.inked && t.lines == total
	}
	return linked
}

func (a *attribution) weigh(ties []tie, c account) {
	var inParent map[lines.Key]int
	count := func(by *act, line string, intact bool) {
		t := &ties[by.session]
		t.lines, t.inked = t.lines+1, t.inked || !lines.Blank(line)
		switch {
		case t.firm || lines.Trivial(line):
		case !by.step.Time.Before(a.Since):
			t.firm = true
		case !lines.Stock(line):
			if inParent == nil {
				inParent = lines.Count(lines.NewText(c.Old).Keys)
			}
			if t.hints == nil {
				t.hints = map[lines.Key]bool{}
			}
			key := lines.KeyOf(line)
			t.hints[key], t.firm = true, intact && inParent[key] == 0 && !lines.Import(line)
		}
	}
	for j, f := range c.findings {
		if f.act != nil {
			count(f.act, c.New[j], !slices.Contains([]Evidence{EvidenceMoved, EvidenceSimilar}, f.evidence))
		}
	}
	for n, by := range c.removers {
		if by != nil {
			count(by, c.Old[c.Removed[n]], false)
		}
	}
	if c.lineless != nil {
		ties[c.lineless.session].firm = true
	}
}

// result makes claims and authors of what the linked sessions did.
func (a *attribution) result(accounts []account) (result Result) {
	linked, calls := a.linked(accounts), make([]map[string]bool, len(a.Sessions))
	credit := func(by *act) bool {
		if by == nil || !linked[by.session] {
			return false
		}
		if calls[by.session] == nil {
			calls[by.session] = map[string]bool{}
		}
		calls[by.session][by.step.ID] = true
		return true
	}
	for _, c := range accounts {
		credit(c.lineless)
		claim := newClaim(c.Change, func(yield func(int, Source) bool) {
			for j, f := range c.findings {
				if credit(f.act) && !yield(j, a.source(f)) {
					return
				}
			}
		})
		places := map[Source]int{}
		for _, by := range c.removers {
			if !credit(by) {
				continue
			}
			source := a.source(by.plain())
			if _, seen := places[source]; !seen {
				places[source] = len(claim.Deleted)
				claim.Deleted = append(claim.Deleted, Deletion{Source: source})
			}
			claim.Deleted[places[source]].Lines++
		}
		if len(claim.Runs) > 0 || len(claim.Deleted) > 0 {
			result.Claims = append(result.Claims, claim)
		}
	}
	for s, session := range a.Sessions {
		if calls[s] != nil {
			result.Authors = append(result.Authors, Author{session.Agent, session.ID, calls[s]})
		}
	}
	return result
}

func (a *attribution) source(f finding) Source {
	session := &a.Sessions[f.act.session]
	return Source{f.origin, session.Agent, session.ID, f.act.step.ID, f.act.step.Model, f.evidence}
}
