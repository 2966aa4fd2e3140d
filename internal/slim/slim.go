// Package slim cuts a session down to what a note keeps. Start with [Session].
package slim

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/intent"
	"github.com/git-ctx/ctx/internal/provenance"
)

// Options says which part of a session to keep, and how much of it.
type Options struct {
	Roots []string // as in [Input]
	Home  string   // shown as "~"
	// Budget is the most prose to keep, in bytes. Zero is no limit.
	Budget int
	// Since and Until bound the work to keep; zero is no bound. The turns of
	// the calls in Keep are kept even if they are earlier, and the turn that is
	// under way at Until keeps its closing message.
	Since, Until time.Time
	// OffRecord is when work was last committed with recording off, or zero. No
	// earlier turn is quoted for context, and none gives the title.
	OffRecord time.Time
	// Keep holds the ids of the calls that wrote the commit's lines. If there are
	// any, only their requests are kept, with what those leaned on.
	Keep map[string]bool
	// Whole keeps the other requests too.
	Whole bool
	// Parent returns the text of files, by relative path, before the commit. With it, a request
	// that goes on with committed work keeps the prompt or plan that set it. It may be nil.
	Parent func(paths []string) map[string]string
	// Exclude reports whether a relative path's text must be left out. It may be nil.
	Exclude func(path string) bool
	// Clean removes secrets. It sees each text before the text is cut, and may be nil.
	Clean func(string) string
}

// Reasons for leaving steps out.
const (
	omittedOutside   = "outside the repository"
	omittedUnrelated = "not about this commit"
	omittedRewound   = "rewound"
	omittedBudget    = "over budget"
	omittedReasoning = "further reasoning"
)

// Session returns the part of a session that belongs in a note: what was asked,
// said and done, without the text of edits, of files or of successful output
// beyond a test runner's verdict.
// A step comes out the same whichever part of the session it is slimmed with.
func Session(session provenance.Session, opts Options) provenance.Session {
	s := newSlimmer(opts)
	steps, rewound := s.followBranch(session.Steps)
	c := intent.Read(steps)
	for _, r := range c.Requests {
		if r.Closing >= 0 {
			steps[r.Closing].Kind = provenance.Closing
		}
	}
	inWindow, abandoned := s.inWindow(c), abandonedEdits(steps)
	sel := s.selectRequests(c, abandoned, inWindow)
	chosen := sel.choose(inWindow)
	slim := provenance.Session{Agent: session.Agent, ID: session.ID, Version: session.Version, Headless: session.Headless}
	slim.Omitted = slices.Clone(session.Omitted)
	if dir, inside := s.roots.Relative(session.Dir); inside && session.Dir != "" {
		slim.Dir = dir
	}
	// An agent makes its title from the first turn, and may make it again from any other.
	if len(steps) == 0 || steps[0].ID == session.Steps[0].ID && !s.offRecord(steps[0]) && sel.holdsEverySubject() {
		slim.Title = clip(s.text(session.Title), maxTarget)
	}
	outside, unrelated := 0, 0
	var tasks intent.TaskList
	for _, r := range c.Requests {
		away := slices.Contains(inWindow[r.Start:r.End], true) && s.workedOutside(r)
		list, ticked := -1, -1
		for i := r.Start; i < r.End; i++ {
			switch {
			case steps[i].Kind == provenance.Tasks && steps[i].Text == "":
				if steps[i].Thread == "" && (s.within(steps[i].Time) || steps[i].Time.Before(s.Since)) {
					tasks.Apply(steps[i].Items(), away || !sel.held[r] || s.offRecord(steps[i]))
					list = i
				} else if steps[i].Thread == "" && list >= 0 && r.Closing > i && chosen[r.Closing] {
					// An agent that commits in mid-turn ticks its items off afterwards.
					tasks.Apply(steps[i].Items(), true)
					ticked = i
				}
			case !chosen[i] && !inWindow[i]:
			case away || s.placeOf(steps[i]) == outsideRepository:
				outside, inWindow[i] = outside+1, !away
			case chosen[i]:
				slim.Steps = append(slim.Steps, s.step(steps, i, abandoned[i]))
			case !sel.held[c.At(i)]:
				unrelated++
			}
		}
		if list >= 0 && chosen[list] && !away {
			slim.Steps = s.appendQuote(slim.Steps, steps, max(list, ticked), provenance.Tasks, tasks.Checklist())
		}
		if r.Prompt >= 0 && chosen[r.Prompt] && !away {
			slim.Steps = s.appendQuote(slim.Steps, steps, r.Prompt, provenance.Offer, sel.offer(r))
		}
	}
	omit(&slim, outside, omittedOutside)
	omit(&slim, unrelated, omittedUnrelated)
	omit(&slim, len(slices.DeleteFunc(rewound, func(step provenance.Step) bool { return !s.within(step.Time) })), omittedRewound)
	slices.SortStableFunc(slim.Steps, provenance.CompareSteps)
	if opts.Budget > 0 {
		s.trimReasoning(&slim)
		s.trim(&slim)
	}
	slim.Usage = s.usage(session, steps, inWindow, slim.Steps)
	return slim
}

func omit(session *provenance.Session, steps int, reason string) {
	if steps > 0 {
		session.Omitted = append(session.Omitted, provenance.Omission{Steps: steps, Reason: reason})
	}
}

// ShortID shortens a long id, whose random characters no compression helps.
func ShortID(id string) string {
	const length = 12
	// The parts of a call are ordered by their names.
	if whole, part, found := strings.Cut(id, "."); found && part >= "a" {
		return ShortID(whole) + "." + part
	}
	if len(id) <= length {
		return id
	}
	hash := fnv.New64a()
	hash.Write([]byte(id))
	sum := hash.Sum64()
	return fmt.Sprintf("%0*x", length, (sum^sum>>48)&(1<<48-1))
}
