package provenance

import (
	"fmt"
	"hash/fnv"
	"slices"
	"sort"
	"time"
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
	// Keep holds the ids of the calls that wrote the commit's lines.
	Keep map[string]bool
	// Exclude reports whether a relative path's text must be left out. It may be nil.
	Exclude func(path string) bool
	// Clean removes secrets. It sees each text before the text is cut, and may be nil.
	Clean func(string) string
}

// Reasons for leaving steps out.
const (
	omittedOutside   = "outside the repository"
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
	steps := slices.Clone(session.Steps)
	turns := splitTurns(steps)
	branch, rewound := s.followBranch(steps, turns)
	chosen := s.choose(steps, branch)
	slim := Session{Agent: session.Agent, ID: session.ID, Version: session.Version, Headless: session.Headless}
	slim.Omitted = slices.Clone(session.Omitted)
	if dir, inside := s.roots.relative(session.Dir); inside && session.Dir != "" {
		slim.Dir = dir
	}
	// An agent makes its title from the first turn.
	if len(turns) == 0 || !s.workedOutside(steps, turns[0]) && !s.offRecord(steps[0]) {
		slim.Title = clip(s.text(session.Title), maxTarget)
	}
	outside, abandoned := 0, abandonedEdits(steps)
	for _, t := range turns {
		away := slices.Contains(chosen[t.start:t.end], true) && s.workedOutside(steps, t)
		for i := t.start; i < t.end; i++ {
			switch {
			case !chosen[i]:
			case away || s.placeOf(steps[i]) == outsideRepository:
				outside, chosen[i] = outside+1, !away
			default:
				slim.Steps = append(slim.Steps, s.step(steps, i, abandoned[i]))
			}
		}
	}
	slim.omit(outside, omittedOutside)
	slim.omit(s.chooseWithin(steps, rewound, chosen), omittedRewound) // their tokens still count
	slim.Usage = s.usage(session.Usage, steps, chosen)
	slices.SortStableFunc(slim.Steps, CompareSteps)
	if opts.Budget > 0 {
		s.trimReasoning(&slim)
		s.trim(&slim)
	}
	return slim
}

func (s *Session) omit(steps int, reason string) {
	if steps > 0 {
		s.Omitted = append(s.Omitted, Omission{steps, reason})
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
	if len(id) <= length {
		return id
	}
	hash := fnv.New64a()
	hash.Write([]byte(id))
	sum := hash.Sum64()
	return fmt.Sprintf("%0*x", length, (sum^sum>>48)&(1<<48-1))
}
