package provenance

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/shell"
	"github.com/git-ctx/ctx/internal/system/lines"
	"github.com/git-ctx/ctx/internal/system/pathname"
)

// A lead is a command that is known to write a file, though not what.
type lead struct {
	event
	effect shell.Effect
}

func (a *attribution) follow(l lead) {
	if name := a.name(l.effect.Path); !l.ended.IsZero() {
		a.leads[name] = append(a.leads[name], l)
	}
}

// infer credits generators and package managers with added lines that nothing else explains.
func (a *attribution) infer(accounts []account) {
	if len(a.leads) == 0 {
		return
	}
	for i := range accounts {
		c := &accounts[i]
		if len(c.Added) == 0 {
			continue
		}
		for _, l := range a.leadsFor(c.Change) {
			a.inferFrom(l, c, accounts)
		}
	}
}

func (a *attribution) inferFrom(l lead, c *account, all []account) {
	if c.findings == nil {
		c.findings = make([]finding, len(c.New))
	}
	var wrote func(j int) bool
	switch l.effect.Op {
	case shell.Declare:
		wrote = func(j int) bool { return mentions(c.New[j], l.effect.Names) }
	case shell.Lock:
		named, whole := namedEntries(c.New, l.effect.Names), c.OldPath == "" && l.spans(a.Modified[c.Path])
		wrote = func(j int) bool { return named[j] || whole && len(l.effect.Names) == 0 }
	default:
		// A program may pass on what a person wrote elsewhere, and the replay has had its say on a script's own text.
		judged := spelledIn(l.effect)
		for _, other := range all {
			for _, j := range other.Added {
				if other.Path != c.Path && (other.findings == nil || other.findings[j].act == nil) && a.Modified[other.Path].Before(l.step.Time) {
					judged[lines.KeyOf(other.New[j])] = true
				}
			}
		}
		wrote = func(j int) bool { return !judged[lines.KeyOf(c.New[j])] || lines.Stock(c.New[j]) }
	}
	respaced, act := Respaced(c.Change), a.newAct(l.event, Command, EvidenceInferred)
	for _, j := range c.Added {
		if _, same := respaced[j]; !same && c.findings[j].act == nil && wrote(j) {
			c.findings[j] = act.plain()
		}
	}
}

// leadsFor returns the commands that the evidence says wrote a file, the latest first.
// A modification time shows that a command saved the file, but not which of its lines are new.
func (a *attribution) leadsFor(change Change) (found []lead) {
	const maxLeads = 8
	modified := a.Modified[change.Path]
	if !a.Until.IsZero() && modified.After(a.Until) {
		modified = time.Time{} // a later checkout's
	}
	for name := pathname.Composed(change.Path); ; name = path.Dir(name) {
		for _, l := range slices.Backward(a.leads[name]) {
			named := len(l.effect.Names) > 0 && !l.step.Time.Before(a.Since) && l.step.Call.Outcome == Succeeded
			if len(found) < maxLeads && (named || l.spans(modified) && l.makes(change, name)) {
				found = append(found, l)
			}
		}
		if name == path.Dir(name) {
			return found
		}
	}
}

// spans reports whether the command was running at a time.
func (l lead) spans(t time.Time) bool {
	const clockTick = 20 * time.Millisecond // file times come from a coarser clock
	precision := time.Millisecond
	if l.ended.Nanosecond() == 0 {
		precision = time.Second
	}
	return !t.IsZero() && t.After(l.step.Time.Add(-clockTick)) && t.Before(l.ended.Add(precision))
}

// makes reports whether a lead, which is kept under name and saved the changed file,
// can have kept no line that a person put there.
func (l lead) makes(change Change, name string) bool {
	isNew := change.OldPath == ""
	switch {
	case len(l.effect.Names) > 0:
		return true
	case l.effect.Op == shell.Run || name != pathname.Composed(change.Path):
		return isNew && forbidsEdits(change.New)
	}
	return isNew || l.effect.Op == shell.Generate && !l.effect.Merges
}

// namedEntries marks the entries of a lock file that are about one of the names: a line that
// has the name, with the deeper lines below it, or the paragraph that has `name = "NAME"`.
func namedEntries(text, names []string) []bool {
	named := make([]bool, len(text))
	depth := func(j int) int { return len(text[j]) - len(strings.TrimLeft(text[j], " \t")) }
	for j := 0; j < len(text); j++ {
		if !mentions(text[j], names) {
			continue
		}
		head, paragraph := j, strings.HasPrefix(text[j], "name = ")
		if paragraph && j > 0 && strings.HasPrefix(text[j-1], "[") {
			named[j-1] = true
		}
		for named[j] = true; j+1 < len(text) && !lines.Blank(text[j+1]) && (paragraph || depth(j+1) > depth(head)); named[j] = true {
			j++
		}
		if j > head && j+1 < len(text) && lines.Trivial(text[j+1]) {
			named[j+1] = true // what closes it
		}
	}
	return named
}

// mentions reports whether a line has one of the names, not as part of another.
func mentions(line string, names []string) bool {
	line, _, _ = strings.Cut(line, `": `) // in JSON a dependency is a key, and a script may name it
	inName := func(edge string) bool { return edge == "-" || !lines.Trivial(edge) }
	return slices.ContainsFunc(names, func(name string) bool {
		before, after, found := strings.Cut(line, name)
		return found && !inName(before[max(0, len(before)-1):]) && !inName(after[:min(1, len(after))])
	})
}

// forbidsEdits reports whether a file's head says that a program made it, and that nobody is to edit it.
func forbidsEdits(content []string) bool {
	const head, width = 10, 300
	var text strings.Builder
	for _, line := range content[:min(head, len(content))] {
		text.WriteString(strings.ToLower(line[:min(width, len(line))]))
	}
	has := func(signs ...string) bool {
		return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(text.String(), sign) })
	}
	// A section that starts is only a part of the file.
	return has("generated") && has("do not", "don't", "@generated") && !has("start ", "begin ")
}
