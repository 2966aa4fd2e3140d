package provenance

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/git-ctx/ctx/internal/provenance/replay"
	"github.com/git-ctx/ctx/internal/shell"
	"github.com/git-ctx/ctx/internal/system/lines"
)

// playEffect applies one thing that a shell command did, except to the observed files.
func (a *attribution) playEffect(e event, effect shell.Effect, observed map[string]bool) {
	a.playGiven(e, effect, observed)
	act := a.newAct(e, Command, EvidenceExact)
	by := &act.Author
	switch effect.Op {
	case shell.Generate, shell.Lock, shell.Declare, shell.Run:
		a.follow(lead{e, effect})
		return
	case shell.Use:
		return
	case shell.Copy:
		a.tree.Copy(by, a.name(effect.From), a.name(effect.Path))
		return
	case shell.Move:
		act.renames = true
		a.tree.Move(by, a.name(effect.From), a.name(effect.Path))
		return
	case shell.Write, shell.Append, shell.Insert, shell.Patch:
		act.origin = Agent
	case shell.Replace, shell.Filter:
		act.spelled = spelledIn(effect)
	}
	for _, name := range a.selected(effect) {
		a.mention(e, name, effect.Text, nil)
		switch {
		case observed[name]:
		case effect.Op == shell.Remove && effect.Unsure && !a.tree.Deletes(name), effect.Op == shell.Restore && effect.Unsure:
		case effect.Op == shell.Remove:
			a.remove(e, by, name)
		case effect.Op == shell.Restore:
			a.tree.Edit(name, func(f *replay.File) { f.Restore(by, a.shown(e, name).Lines) })
		case effect.Op == shell.Write:
			a.keepScratch(e, name, effect.Text)
			a.tree.Edit(name, func(f *replay.File) { f.WriteOver(by, effect.Text, a.shown(e, name)) })
		case effect.Op == shell.Insert && effect.Old == "":
			a.tree.Edit(name, func(f *replay.File) { f.OfferOver(by, effect.Text, a.shown(e, name)) })
		default:
			a.tree.Edit(name, func(f *replay.File) { applyEffect(f, by, effect) })
		}
	}
}

// keepScratch remembers what was written to a file that no commit has.
func (a *attribution) keepScratch(e event, name, text string) {
	if !a.tree.Changes(name) && !e.step.Time.Before(a.Since) {
		a.scratch[name] = text
	}
}

// playGiven follows a script, a patch or a piece of text that the agent had put in a
// scratch file. It goes no deeper, since a script may run itself.
func (a *attribution) playGiven(e event, effect shell.Effect, observed map[string]bool) {
	if effect.Given == nil || a.scratch[a.name(effect.From)] == "" {
		return
	}
	for _, inner := range effect.Given(a.scratch[a.name(effect.From)]) {
		inner.Given, inner.Unsure = nil, true
		a.playEffect(e, inner, observed)
	}
}

// selected returns the files that an effect is on.
func (a *attribution) selected(effect shell.Effect) []string {
	name := a.name(effect.Path)
	known := a.tree.Files(name)
	if effect.Glob == "" {
		if len(known) == 0 || effect.Op != shell.Remove && effect.Op != shell.Restore && effect.Op != shell.Filter {
			return []string{name}
		}
		return known
	}
	return slices.DeleteFunc(slices.Clone(known), func(file string) bool {
		matched, _ := doublestar.Match(effect.Glob, strings.TrimPrefix(file, name+"/"))
		return !matched
	})
}

func applyEffect(f *replay.File, by *replay.Author, effect shell.Effect) {
	hunk := replay.Hunk{Old: lines.Split(effect.Old), New: lines.Split(effect.Text)}
	switch effect.Op {
	case shell.Append:
		f.Append(by, effect.Text)
	case shell.Insert:
		f.Offer(by, hunk)
	case shell.Patch:
		f.Patch(by, []replay.Hunk{hunk})
	case shell.Filter:
		f.Filter(by, effect.Filter)
	case shell.Replace:
		which := replay.All
		if effect.Once {
			which = replay.First
		}
		if !f.Replace(by, effect.Old, effect.Text, which) && effect.Likely {
			f.Offer(by, hunk)
		}
	}
}
