package slim

import (
	"slices"
	"sort"
	"time"

	"github.com/git-ctx/ctx/internal/provenance"
)

// usage returns all that was spent in the window, whatever on. The responses that
// made kept steps stay as they are. Between those, each model's others are summed.
func (s *slimmer) usage(session provenance.Session, steps []provenance.Step, inWindow []bool, kept []provenance.Step) []provenance.Usage {
	isKept := make(map[string]bool, len(kept))
	for _, step := range kept {
		isKept[step.ID] = true
	}
	var out folder
	made := map[int]time.Time{} // when the response came that made each step
	for _, u := range slices.SortedStableFunc(slices.Values(session.WithShortfall().Usage), func(a, b provenance.Usage) int { return a.Time.Compare(b.Time) }) {
		at := max(0, sort.Search(len(steps), func(i int) bool { return steps[i].Time.After(u.Time) })-1)
		single := u.Time.IsZero() || u.IsSum()
		if u.USD = u.Charged(session.Charges); !u.IsSum() {
			u.ID = ShortID(u.ID)
		}
		if _, seen := made[at]; !seen && !single {
			made[at] = u.Time
		}
		switch counts := u.Time.IsZero() || len(steps) == 0 && s.within(u.Time) || len(steps) > 0 && inWindow[at]; {
		case !counts && s.within(u.Time): // spent on another repository
		case !counts:
			out.endRuns()
		case single || len(steps) > 0 && u.Time.Equal(made[at]) && (isKept[steps[at].ID] || isKept[ShortID(steps[at].ID)]):
			out.endRuns()
			out.usage = append(out.usage, u)
		default:
			out.add(u)
		}
	}
	out.endRuns()
	return out.usage
}

// A folder sums runs of responses. A run holds all that its model did in its span of time.
type folder struct {
	usage []provenance.Usage
	runs  [][]provenance.Usage // one for each model
}

func (f *folder) add(u provenance.Usage) {
	i := slices.IndexFunc(f.runs, func(run []provenance.Usage) bool { return run[0].Model == u.Model })
	if i < 0 {
		f.runs = append(f.runs, []provenance.Usage{u})
		return
	}
	// A sum is priced either by the agent or by its tokens.
	if last := f.runs[i][len(f.runs[i])-1]; (last.USD > 0) != (u.USD > 0) && u.Time.After(last.Time) {
		f.end(f.runs[i])
		f.runs[i] = nil
	}
	f.runs[i] = append(f.runs[i], u)
}

func (f *folder) endRuns() {
	for _, run := range f.runs {
		f.end(run)
	}
	f.runs = nil
}

func (f *folder) end(run []provenance.Usage) {
	const shortest = 8 // fewer would save little, and single responses merge exactly
	if len(run) < shortest {
		f.usage = append(f.usage, run...)
		return
	}
	sum := provenance.Usage{ID: run[0].ID, Model: run[0].Model, Time: run[0].Time, Until: run[len(run)-1].Time, Responses: len(run)}
	for _, u := range run {
		sum.Tokens, sum.HourWrite, sum.USD = sum.Add(u.Tokens), sum.HourWrite+u.HourWrite, sum.USD+u.USD
		sum.Understated, sum.LongestPrompt = sum.Understated || u.Understated, max(sum.LongestPrompt, u.Prompt())
	}
	f.usage = append(f.usage, sum)
}
