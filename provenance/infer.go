package provenance

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/git-ctx/ctx/provenance/internal/lines"
	"github.com/git-ctx/ctx/provenance/internal/script"
	"github.com/git-ctx/ctx/provenance/internal/shell"
)

// A lead is a command that is known to write a file, though not what.
type lead struct {
	event
	effect shell.Effect
}

// leads holds leads by the file that they write or the folder that they run in.
type leads struct {
	byPath  map[string][]lead
	scripts map[string]string // the source of the programs that they run
}

func (l *leads) add(name string, found lead) {
	if l.byPath == nil {
		l.byPath, l.scripts = map[string][]lead{}, map[string]string{}
	}
	if !found.ended.IsZero() {
		l.byPath[name] = append(l.byPath[name], found)
	}
}

// infer credits a generator or a package manager with a file's added lines that
// nothing else explains. It returns findings, which it makes if they are nil.
func (a *attribution) infer(change Change, findings []finding) []finding {
	if len(a.leads.byPath) == 0 || len(change.Added) == 0 {
		return findings
	}
	found, ok := a.leadFor(change)
	if !ok {
		return findings
	}
	if findings == nil {
		findings = make([]finding, len(change.New))
	}
	respaced, act := Respaced(change), a.newAct(found.event, Command, EvidenceInferred)
	judged := spelledIn(found.effect) // the replay has had its say on these
	for _, j := range change.Added {
		if _, same := respaced[j]; same || findings[j].act != nil || judged[lines.KeyOf(change.New[j])] && !lines.Stock(change.New[j]) {
			continue
		}
		if found.effect.Op != shell.Declare || mentions(change.New[j], found.effect.Names) {
			findings[j] = finding{act, act.origin, act.evidence}
			a.credit(act)
		}
	}
	return findings
}

// leadFor returns the latest command that the evidence says wrote a file.
func (a *attribution) leadFor(change Change) (lead, bool) {
	modified := a.Modified[change.Path]
	if !a.Until.IsZero() && modified.After(a.Until) {
		modified = time.Time{} // a later checkout's
	}
	for name := composed(change.Path); ; name = path.Dir(name) {
		for _, l := range slices.Backward(a.leads.byPath[name]) {
			if modified.IsZero() && a.presumes(l, change) || l.spans(modified) && a.writes(l, name, change) {
				return l, true
			}
		}
		if name == path.Dir(name) {
			return lead{}, false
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

// writes reports whether a lead, which is kept under name, is known to write
// the changed file.
func (a *attribution) writes(l lead, name string, change Change) bool {
	switch {
	case l.effect.Op != shell.Run && name == composed(change.Path):
		return true
	case looksGenerated(change.New):
		return l.effect.Op == shell.Run || l.effect.Op == shell.Generate
	}
	return l.effect.Op == shell.Run && script.Produces(a.program(l.effect), path.Base(change.Path))
}

// program returns the source of the program that an effect runs, if it is known.
func (a *attribution) program(effect shell.Effect) string {
	if effect.From == "" {
		return effect.Text
	}
	name := a.name(effect.From)
	if _, known := a.leads.scripts[name]; !known {
		a.leads.scripts[name] = strings.Join(a.tree.Lines(name), "\n")
	}
	return a.leads.scripts[name]
}

// presumes reports whether a command since the parent accounts for a file whose
// modification time is unknown. Only files that nobody types qualify.
func (a *attribution) presumes(l lead, change Change) bool {
	if l.step.Time.Before(a.Since) || l.step.Call.Outcome != Succeeded {
		return false
	}
	switch {
	case l.effect.Op == shell.Generate:
		return looksGenerated(change.New)
	case l.effect.Op != shell.Lock:
		return false
	case len(l.effect.Names) == 0:
		return a.calls[l.session] != nil
	}
	return slices.ContainsFunc(change.Added, func(j int) bool { return mentions(change.New[j], l.effect.Names) })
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

// looksGenerated reports whether a file's head says that a program made it.
func looksGenerated(content []string) bool {
	const head, width = 10, 300
	return slices.ContainsFunc(content[:min(head, len(content))], func(line string) bool {
		line = strings.ToLower(line[:min(width, len(line))])
		opensSection := strings.Contains(line, "start ") || strings.Contains(line, "begin ")
		return !opensSection && strings.Contains(line, "generated") && slices.ContainsFunc(
			[]string{"do not", "don't", "@generated", "auto", "generated by", "generated from"},
			func(sign string) bool { return strings.Contains(line, sign) })
	})
}
