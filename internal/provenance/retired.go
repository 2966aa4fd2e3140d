package provenance

import (
	"cmp"
	"time"

	"github.com/git-ctx/ctx/internal/provenance/replay"
	"github.com/git-ctx/ctx/internal/system/lines"
)

// A deed is an act's work on one file.
type deed struct {
	*act
	path string
}

// dropRetired takes away the credit for lines that one commit had and a later one
// removed. Whoever has put them back, it was not the call that first wrote them.
func (a *attribution) dropRetired(findings []finding, change Change, verdict replay.Verdict) {
	var early []int
	var began time.Time
	for _, j := range change.Added {
		if act := findings[j].act; act != nil && act.Early {
			if early = append(early, j); act.step.Time.After(began) {
				began = act.step.Time
			}
		}
	}
	if a.Earlier == nil || a.Since.IsZero() || began.IsZero() {
		return
	}
	retired := retiredLines(a.Earlier(change.Path, began, a.lastEnded(verdict)), change.Old)
	for _, j := range early {
		if f := findings[j]; !lines.Trivial(change.New[j]) && retired[lines.KeyOf(cmp.Or(verdict.Lines[j].Wrote, change.New[j]))] {
			a.spent[deed{f.act, change.Path}], findings[j] = true, finding{}
		}
	}
	for _, j := range early {
		if a.spent[deed{findings[j].act, change.Path}] && lines.Trivial(change.New[j]) {
			findings[j] = finding{}
		}
	}
}

// retiredLines returns the lines that some version has more of than the parent.
func retiredLines(versions [][]string, parent []string) map[lines.Key]bool {
	if len(versions) == 0 {
		return nil
	}
	retired, kept := map[lines.Key]bool{}, lines.Count(lines.NewText(parent).Keys)
	for _, version := range versions {
		for key, count := range lines.Count(lines.NewText(version).Keys) {
			retired[key] = retired[key] || count > kept[key]
		}
	}
	return retired
}

// lastEnded returns when the last call on a file ended, or zero if there was none.
func (a *attribution) lastEnded(verdict replay.Verdict) time.Time {
	if verdict.Last == nil {
		return time.Time{}
	}
	last := a.acts[verdict.Last.ID]
	return cmp.Or(last.ended, last.step.Time)
}
