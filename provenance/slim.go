package provenance

import (
	"fmt"
	"hash/fnv"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/session/intent"
)

// SlimOptions says which part of a session to keep, and how much of it.
type SlimOptions struct {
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

// Slim returns the part of a session that belongs in a note: what was asked,
// said and done, without the text of edits, of files or of successful output
// beyond a test runner's verdict.
// A step comes out the same whichever part of the session it is slimmed with.
func Slim(session Session, opts SlimOptions) Session {
	s := newSlimmer(opts)
	steps, rewound := s.followBranch(session.Steps)
	c := intent.Read(steps)
	for _, r := range c.Requests {
		if r.Closing >= 0 {
			steps[r.Closing].Kind = Closing
		}
	}
	inWindow, abandoned := s.inWindow(c), abandonedEdits(steps)
	sel := s.selectRequests(c, abandoned, inWindow)
	chosen := sel.choose(inWindow)
	slim := Session{Agent: session.Agent, ID: session.ID, Version: session.Version, Headless: session.Headless}
	slim.Omitted = slices.Clone(session.Omitted)
	if dir, inside := s.roots.relative(session.Dir); inside && session.Dir != "" {
		slim.Dir = dir
	}
	// An agent makes its title from the first turn.
	if len(steps) == 0 || steps[0].ID == session.Steps[0].ID && sel.held[c.Requests[0]] &&
		!s.workedOutside(steps, turnOf(c.Requests[0])) && !s.offRecord(steps[0]) {
		slim.Title = clip(s.text(session.Title), maxTarget)
	}
	outside, unrelated := 0, 0
	var tasks intent.TaskList
	for _, r := range c.Requests {
		away := slices.Contains(inWindow[r.Start:r.End], true) && s.workedOutside(steps, turnOf(r))
		list := -1
		for i := r.Start; i < r.End; i++ {
			switch {
			case steps[i].Kind == Tasks && steps[i].Text == "":
				if steps[i].Thread == "" && (s.within(steps[i].Time) || steps[i].Time.Before(s.Since)) {
					tasks.Apply(steps[i].Items(), away || !sel.held[r] || s.offRecord(steps[i]))
					list = i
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
			slim.Steps = s.appendQuote(slim.Steps, steps, list, Tasks, tasks.Checklist())
		}
		if r.Prompt >= 0 && chosen[r.Prompt] && !away {
			slim.Steps = s.appendQuote(slim.Steps, steps, r.Prompt, Offer, sel.offer(r))
		}
	}
	omit(&slim, outside, omittedOutside)
	omit(&slim, unrelated, omittedUnrelated)
	omit(&slim, len(slices.DeleteFunc(rewound, func(step Step) bool { return !s.within(step.Time) })), omittedRewound)
	slim.Usage = s.usage(session.Usage, steps, inWindow) // all tokens count, whatever they were spent on
	slices.SortStableFunc(slim.Steps, CompareSteps)
	if opts.Budget > 0 {
		s.trimReasoning(&slim)
		s.trim(&slim)
	}
	return slim
}

func omit(session *Session, steps int, reason string) {
	if steps > 0 {
		session.Omitted = append(session.Omitted, Omission{Steps: steps, Reason: reason})
	}
}

// usage keeps the cost of the responses that made the chosen steps.
func (s *slimmer) usage(all []Usage, steps []Step, chosen []bool) []Usage {
	var kept []Usage
	for _, usage := range all {
		at := max(0, sort.Search(len(steps), func(i int) bool { return steps[i].Time.After(usage.Time) })-1)
		if usage.Time.IsZero() || len(steps) == 0 && s.within(usage.Time) || len(steps) > 0 && chosen[at] {
			usage.ID, usage.Time = shortID(usage.ID), time.Time{} // the steps have the times
			kept = append(kept, usage)
		}
	}
	return kept
}

// shortID shortens a long id, whose random characters no compression helps.
func shortID(id string) string {
	const length = 12
	// The parts of a call are ordered by their names.
	if whole, part, found := strings.Cut(id, "."); found && part >= "a" {
		return shortID(whole) + "." + part
	}
	if len(id) <= length {
		return id
	}
	hash := fnv.New64a()
	hash.Write([]byte(id))
	sum := hash.Sum64()
	return fmt.Sprintf("%0*x", length, (sum^sum>>48)&(1<<48-1))
}
