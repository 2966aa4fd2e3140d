package provenance

import (
	"slices"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/provenance/replay"
	"github.com/git-ctx/ctx/internal/shell"
	"github.com/git-ctx/ctx/internal/system/lines"
)

func (a *attribution) newAct(e event, origin Origin, evidence Evidence) *act {
	// A commit's time is cut to the second.
	early := a.Since.IsZero() || e.step.Time.Before(a.Since.Add(time.Second))
	by := replay.Author{ID: len(a.acts), Early: early, Pending: e.step.Call.Outcome == Pending, Awaited: e.awaited, Doubtful: a.Doubtful}
	act := &act{Author: by, event: e, origin: origin, evidence: evidence}
	a.acts = append(a.acts, act)
	return act
}

// name returns what the replay calls a path.
func (a *attribution) name(path string) string {
	name, _ := a.roots.Relative(path)
	return a.spellings.Of(name)
}

// play applies one call to the replayed files.
func (a *attribution) play(e event) {
	call := e.step.Call
	summary := summarize(call)
	if summary.Stores {
		a.tree.Store(len(a.acts))
	}
	// What the agent saw a command do is better than what its text suggests,
	// unless the command may have brought in someone else's lines.
	observed := map[string]bool{}
	for _, edit := range call.Edits {
		if edit.Observed && summary.Makes(edit.Path) {
			observed[a.name(edit.Path)] = true
		}
	}
	for _, effect := range summary.Effects {
		if call.Outcome != Failed || !effect.Last {
			effect.Unsure = effect.Unsure || effect.Chained && call.Outcome == Failed
			a.playEffect(e, effect, observed)
		}
	}
	var spelled map[lines.Key]bool
	if len(observed) > 0 {
		spelled = spelledIn(summary.Effects...)
	}
	for _, edit := range call.Edits {
		switch {
		case !edit.Observed && call.Outcome != Failed:
			a.playEdit(a.newAct(e, Agent, EvidenceExact), edit)
		case edit.Observed && (observed[a.name(edit.Path)] || len(summary.Effects) == 0):
			act := a.newAct(e, Command, EvidenceObserved)
			act.Observed, act.Passive, act.spelled = true, !observed[a.name(edit.Path)], spelled
			a.playEdit(act, edit)
		}
	}
}

func spelledIn(effects ...shell.Effect) map[lines.Key]bool {
	spelled := map[lines.Key]bool{}
	for _, effect := range effects {
		for line := range strings.Lines(effect.Text) {
			spelled[lines.KeyOf(line)] = true
		}
	}
	return spelled
}

func (a *attribution) playEdit(act *act, edit Edit) {
	by, name := &act.Author, a.name(edit.Path)
	switch edit.Op {
	case OpDelete:
		if edit.Before != nil {
			a.tree.Edit(name, func(f *replay.File) { f.Observe(by, *edit.Before) })
		}
		a.remove(act.event, by, name)
		return
	case OpMove:
		act.renames = true
		a.tree.Move(by, a.name(edit.From), name)
	case OpWrite:
		a.keepScratch(act.event, name, edit.New)
	case OpReplace:
		a.keepScratch(act.event, name, strings.Replace(a.scratch[name], edit.Old, edit.New, 1))
	}
	a.mention(act.event, name, edit.New, edit.Hunks)
	a.tree.Edit(name, func(f *replay.File) { a.apply(f, act, edit) })
}

func (a *attribution) remove(e event, by *replay.Author, name string) {
	a.removed[name] = true
	a.tree.Delete(by, name, func() map[lines.Key]int { return a.shown(e, name).Lines })
}

// mention tells the replay of text that a person may yet move out of its file.
func (a *attribution) mention(e event, name, text string, hunks []Hunk) {
	if a.tree.Changes(name) || e.step.Time.Before(a.Since) {
		return
	}
	a.tree.Mention(name, text)
	for _, hunk := range replayHunks(hunks) {
		a.tree.Mention(name, strings.Join(hunk.New, "\n"))
	}
}

func (a *attribution) apply(f *replay.File, act *act, edit Edit) {
	by, known := &act.Author, true
	if edit.Amended {
		edit.Hunks = nil // they have the person's changes too
	}
	hunks := replayHunks(edit.Hunks)
	edit.Old, edit.New = f.AsSaved(edit.Old), f.AsSaved(edit.New)
	if edit.Before != nil {
		f.Observe(by, f.AsSaved(*edit.Before))
	} else if before, ok := unpatched(edit); ok {
		f.Observe(by, before)
	} else {
		known = false
	}
	which := replay.Only
	if edit.All {
		which = replay.All
	}
	switch {
	case edit.Op == OpWrite && !known:
		f.WriteOver(by, edit.New, a.shown(act.event, a.name(edit.Path)))
	case edit.Op == OpWrite:
		f.Write(by, edit.New)
	case edit.Op != OpReplace:
		if !edit.Amended {
			f.Patch(by, hunks)
		}
	// Hunks show whole lines, where Old may be part of one that a person changed.
	case (edit.Before != nil || hunks == nil) && f.Replace(by, edit.Old, edit.New, which):
	case hunks != nil:
		f.Patch(by, hunks)
	case edit.Old == "":
		f.Offer(by, replay.Hunk{New: lines.Split(edit.New)})
	default:
		f.Patch(by, []replay.Hunk{{Old: lines.Split(edit.Old), New: lines.Split(edit.New)}})
	}
}

func replayHunks(hunks []Hunk) []replay.Hunk {
	var converted []replay.Hunk
	for _, hunk := range hunks {
		h := replay.Hunk{Line: hunk.OldStart}
		for _, line := range hunk.Lines {
			text := line[min(1, len(line)):]
			if line == "" || line[0] == ' ' || line[0] == '-' {
				h.Old = append(h.Old, text)
			}
			if line == "" || line[0] == ' ' || line[0] == '+' {
				h.New = append(h.New, text)
			}
		}
		converted = append(converted, h)
	}
	return converted
}

// unpatched works out what a whole-file write replaced, from its hunks.
func unpatched(edit Edit) (before string, ok bool) {
	if edit.Op != OpWrite || len(edit.Hunks) == 0 {
		return "", false
	}
	var old []string
	written, done := lines.Split(edit.New), 0
	for i, hunk := range replayHunks(edit.Hunks) {
		start := edit.Hunks[i].NewStart - 1
		if start < done || start > len(written)-len(hunk.New) ||
			!slices.Equal(lines.NewText(hunk.New).Keys, lines.NewText(written[start:start+len(hunk.New)]).Keys) {
			return "", false
		}
		old, done = append(append(old, written[done:start]...), hunk.Old...), start+len(hunk.New)
	}
	return strings.Join(append(old, written[done:]...), "\n"), true
}
