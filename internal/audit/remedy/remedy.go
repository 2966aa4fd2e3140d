// Package remedy finds the errors that sessions repeat, and the commands that then worked.
package remedy

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/audit/facts"
	"github.com/git-ctx/ctx/internal/audit/failure"
	"github.com/git-ctx/ctx/internal/provenance"
)

// varies stands for what differs from one time to the next.
const varies = "…"

// A Repeat is an error that occurred more than once.
type Repeat struct {
	Tool     string           `json:"-"`
	Category failure.Category `json:"-"`
	Checks   bool             `json:"-"` // the command runs tests, a compiler or a linter
	Cause    failure.Cause    `json:"cause,omitempty"`
	Error    string           `json:"error"`
	Count    int              `json:"count"`
	Command  string           `json:"command,omitempty"` // that failed
	Instead  string           `json:"instead,omitempty"` // the command that then worked
	First    string           `json:"first,omitempty"`   // or the one after which Command worked
}

// A Collector gathers failures. The zero value is ready.
type Collector struct {
	groups map[groupKey]*group
	seen   map[int64]bool
}

type groupKey struct {
	tool, program, shape string
	category             failure.Category
	cause                failure.Cause
}

type group struct {
	checks           bool
	errors, commands []string
	fixes            map[string][]fix // by what they change
}

// Add takes the failures in a session's steps. Quote returns a text of a call as
// it may be shown, or "" to leave the call out.
func (c *Collector) Add(session facts.Name, steps []provenance.Step, quote func(provenance.Step, string) string) {
	if c.groups == nil {
		c.groups, c.seen = map[groupKey]*group{}, map[int64]bool{}
	}
	for i, step := range steps {
		if !step.Call.Failed() {
			continue
		}
		category, cause := failure.Classify(step.Call)
		id := facts.Event{ID: step.ID, Time: max(step.Time.UnixMilli(), 0)}.Key(session)
		if c.seen[id] || cause == failure.Cancelled {
			continue
		}
		c.seen[id] = true
		message := quote(step, tellingLine(step.Call.Output))
		if message == "" {
			continue
		}
		key, command := groupKey{tool: step.Call.Tool, shape: shapeOf(message), category: category, cause: cause}, ""
		if step.Call.Action == provenance.ActionCommand {
			key.program, command = facts.Program(step.Call.Target), quote(step, commandOf(step.Call))
		}
		if c.groups[key] == nil {
			c.groups[key] = &group{checks: len(step.Call.Runs()) > 0, fixes: map[string][]fix{}}
		}
		g := c.groups[key]
		g.errors, g.commands = append(g.errors, message), append(g.commands, command)
		// What got past a hook, a permission, a person or a check of trust is nothing to recommend.
		guarded := category == failure.HookBlock || category == failure.PermissionDenied || category == failure.UserRejected
		if command == "" || guarded || distrust.MatchString(message) {
			continue
		}
		if f, found := findFix(steps[i:], command, message, quote); found {
			g.fixes[f.change()] = append(g.fixes[f.change()], f)
		}
	}
}

// Repeats returns the errors that recurred: first those with a remedy, and then the commonest.
func (c *Collector) Repeats() []Repeat {
	const often = 2
	var repeats []Repeat
	for key, g := range c.groups {
		if len(g.errors) < often {
			continue
		}
		r := Repeat{Tool: key.tool, Category: key.category, Checks: g.checks, Cause: key.cause, Error: key.shape, Count: len(g.errors), Command: common(g.commands)}
		if len(slices.Compact(slices.Clone(g.errors))) == 1 {
			r.Error = g.errors[0]
		}
		if r.Command == "" {
			r.Command = key.program
		}
		var best []fix
		for _, change := range slices.Sorted(maps.Keys(g.fixes)) {
			if len(g.fixes[change]) > len(best) {
				best = g.fixes[change]
			}
		}
		if len(best) >= often {
			r.take(best)
		}
		repeats = append(repeats, r)
	}
	slices.SortFunc(repeats, func(a, b Repeat) int {
		return cmp.Or(cmp.Compare(b.remedies(), a.remedies()), cmp.Compare(b.Count, a.Count), cmp.Compare(a.Error, b.Error), cmp.Compare(a.Command, b.Command))
	})
	return repeats
}

func (r *Repeat) remedies() int {
	if r.Instead == "" && r.First == "" {
		return 0
	}
	return 1
}

func (r *Repeat) take(fixes []fix) {
	var failed, worked []string
	for _, f := range fixes {
		failed, worked = append(failed, f.failed), append(worked, f.worked)
	}
	switch command, remedy := common(failed), common(worked); {
	case command == "" || remedy == "" || command == remedy:
	case fixes[0].prepares:
		r.Command, r.First = command, remedy
	default:
		r.Command, r.Instead = command, remedy
	}
}

// common returns the words that commands start and end with, or "" if they start differently.
func common(commands []string) string {
	first := strings.Fields(commands[0])
	start, end, same := len(first), len(first), true
	for _, command := range commands[1:] {
		words := strings.Fields(command)
		before, after := sharedEnds(first, words)
		if !slices.Equal(first, words) {
			start, end, same = min(start, before), min(end, after), false
		}
	}
	if same {
		return commands[0]
	} else if start == 0 {
		return ""
	}
	return strings.Join(slices.Concat(first[:start], []string{varies}, first[len(first)-end:]), " ")
}

// sharedEnds counts the words that a and b start with, and of the others those that they end with.
func sharedEnds(a, b []string) (start, end int) {
	shorter := min(len(a), len(b))
	for start < shorter && a[start] == b[start] {
		start++
	}
	for start+end < shorter && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return start, end
}

var (
	framing   = regexp.MustCompile(`(?i)^((error: )?exit (code|status)|process exited|command:|directory:|wall time|chunk id|output:|traceback|warning|[>$] )`)
	complaint = regexp.MustCompile(`(?i)error|fatal|fail|exception|not found|cannot|can't|denied|unknown|invalid|no such|no rule|missing|unrecogni|refus`)
	variable  = regexp.MustCompile(`[\w.~-]*[\d/\\][\w./\\~-]*`)
	tags      = strings.NewReplacer("<tool_use_error>", "", "</tool_use_error>", "")
)

// tellingLine returns the first line that complains, or else the first that says anything.
// Indented lines quote source code or a stack, so they come last.
func tellingLine(output string) string {
	best, bestRank := "", -1
	for line := range strings.Lines(tags.Replace(output)) {
		text, rank := strings.TrimSpace(line), 0
		if text == "" || framing.MatchString(text) {
			continue
		}
		if line[0] != ' ' && line[0] != '\t' {
			rank++
		}
		if complaint.MatchString(text) {
			rank += 2
		}
		if rank > bestRank {
			best, bestRank = text, rank
		}
	}
	return best
}

// shapeOf masks numbers and paths, so that repeats of an error are equal.
func shapeOf(message string) string { return variable.ReplaceAllLiteralString(message, varies) }
