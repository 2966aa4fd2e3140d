package provenance

import (
	"cmp"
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
	// Keep holds the ids of the calls that wrote the commit's lines.
	Keep map[string]bool
	// Exclude reports whether a relative path's text must be left out. It may be nil.
	Exclude func(path string) bool
	// Clean removes secrets. It sees each text before the text is cut, and may be nil.
	Clean func(string) string
}

// Reasons for leaving steps out.
const (
	omittedOutside = "outside the repository"
	omittedBudget  = "over budget"
)

// Slim returns the part of a session that belongs in a note: what was asked,
// said and done, without the text of edits, of files or of successful output.
// A step comes out the same whichever part of the session it is slimmed with.
func Slim(session Session, opts SlimOptions) Session {
	s := newSlimmer(opts)
	steps := slices.Clone(session.Steps)
	turns := splitTurns(steps)
	chosen := s.choose(steps, turns)
	slim := Session{Agent: session.Agent, ID: session.ID, Version: session.Version, Headless: session.Headless}
	slim.Omitted = slices.Clone(session.Omitted)
	if dir, inside := s.roots.relative(session.Dir); inside && session.Dir != "" {
		slim.Dir = dir
	}
	// An agent makes its title from the first turn.
	if len(turns) == 0 || !s.workedOutside(steps, turns[0]) {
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
				slim.Steps = append(slim.Steps, s.step(steps[i], abandoned[i]))
			}
		}
	}
	slim.omit(outside, omittedOutside)
	slim.Usage = s.usage(session.Usage, steps, chosen)
	slices.SortStableFunc(slim.Steps, CompareSteps)
	s.trim(&slim)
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
			usage.ID = shortID(usage.ID)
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

// trim leaves out the least telling steps, oldest first, until the rest fit.
func (s *slimmer) trim(session *Session) {
	size := len(session.Title)
	for _, step := range session.Steps {
		size += proseSize(step)
	}
	if s.Budget == 0 || size <= s.Budget {
		return
	}
	order := make([]int, len(session.Steps))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(s.worth(session.Steps[a]), s.worth(session.Steps[b])) })
	// Taking the best first lets small steps in where a large one did not fit.
	room, fits := s.Budget-len(session.Title), make([]bool, len(order))
	for _, i := range slices.Backward(order) {
		if size := proseSize(session.Steps[i]); size <= room {
			room, fits[i] = room-size, true
		}
	}
	var kept []Step
	for i, step := range session.Steps {
		if fits[i] {
			kept = append(kept, step)
		}
	}
	session.omit(len(session.Steps)-len(kept), omittedBudget)
	session.Steps = kept
}

// worth ranks steps by how much a reader would miss them.
func (s *slimmer) worth(step Step) int {
	switch call := step.Call; {
	case step.Kind == Prompt:
		return 7
	case s.Keep[step.ID]:
		return 6
	case call != nil && call.Outcome == Failed:
		return 5
	case step.Kind == Closing:
		return 4
	case step.Kind == Message:
		return 3
	case call != nil && (call.Action == ActionEdit || call.Action == ActionCommand || call.Action == ActionDelegate):
		return 2
	case call == nil:
		return 1
	}
	return 0
}

func proseSize(step Step) int {
	size := len(step.Text)
	if step.Call != nil {
		size += len(step.Call.Target) + len(step.Call.Output)
		for _, excerpt := range step.Call.Excerpts {
			size += len(excerpt.Text)
		}
	}
	return size
}
