package provenance

import (
	"slices"

	"github.com/git-ctx/ctx/internal/system/align"
	"github.com/git-ctx/ctx/internal/system/lines"
)

// A spot is a fingerprint, or a break between a claim's runs.
type spot int64

const between spot = -1

// A target is a version of a file that claims on other versions are laid over.
type target struct {
	text   []string
	added  []bool
	spots  []spot
	counts map[spot]int
}

// realign fills sources with what claims on other versions say of each line.
func realign(sources []Source, change Change, added []bool, claims []Claim) {
	t := target{text: change.New, added: added, spots: make([]spot, len(change.New))}
	for j, line := range change.New {
		t.spots[j] = spot(FingerprintOf(line))
	}
	t.counts = lines.Count(t.spots)
	support, disputed := make([]int, len(t.text)), make([]bool, len(t.text))
	for _, claim := range claims {
		// Where claims overlap, the one that agrees with more of the file wins.
		for j, found := range t.lay(claim) {
			switch {
			case found.support == 0 || found.support < support[j]:
			case found.support > support[j]:
				sources[j], support[j], disputed[j] = *found.source, found.support, false
			default:
				disputed[j] = disputed[j] || found.source.Session != sources[j].Session
				sources[j] = slices.MinFunc([]Source{*found.source, sources[j]}, compareSources)
			}
		}
	}
	slide(sources, t.text, added, func(int) bool { return true })
	for j := range Respaced(change) {
		disputed[j] = true
	}
	for j := range sources {
		if disputed[j] {
			sources[j] = Source{}
		}
	}
}

// A placement is a claimed line's source, and how many neighbours back its place.
type placement struct {
	source  *Source
	support int
}

// An overlay is one claim, aligned with a target from both ends.
type overlay struct {
	*target
	claimed     []spot
	sources     []Source // of claimed
	occurrences map[spot]int
	early, late []int
	used        []bool // of claimed
	placed      []placement
}

func (t *target) lay(claim Claim) []placement {
	o := overlay{target: t, placed: make([]placement, len(t.text))}
	next := 0
	for j, entry := range claim.entries() {
		if j != next {
			o.claimed, o.sources = append(o.claimed, between), append(o.sources, Source{})
		}
		o.claimed, o.sources, next = append(o.claimed, spot(entry.print)), append(o.sources, entry.Source), j+1
	}
	o.occurrences, o.used = lines.Count(o.claimed), make([]bool, len(o.claimed))
	o.early, o.late = align.Match(o.claimed, t.spots), align.MatchLate(o.claimed, t.spots)
	runs := align.Runs(o.early)
	for _, run := range runs {
		o.place(run)
	}
	for _, run := range slices.Backward(runs) {
		o.place(run)
	}
	o.placeRest()
	return o.placed
}

// place accepts a run if one of its own lines pins it down. Otherwise it accepts
// the lines on which both alignments agree, if the run is more than chance.
func (o *overlay) place(run align.Run) {
	pinned, telling := false, false
	for k := range run.N {
		if s := o.claimed[run.A+k]; !lines.Stock(o.text[run.B+k]) {
			telling = true
			pinned = pinned || o.counts[s] == 1 && o.occurrences[s] == 1 && o.sources[run.A+k].Origin.Credited()
		}
	}
	goesOn := run.A == 0 && run.B == 0 || run.A > 0 && o.used[run.A-1] || run.A+run.N < len(o.used) && o.used[run.A+run.N]
	if !pinned && !goesOn && (!telling || run.N == 1) {
		return
	}
	for k := range run.N {
		i, j := run.A+k, run.B+k
		if pinned || o.late[j] != align.None && o.sources[o.late[j]] == o.sources[i] {
			o.use(i, j, run.N)
		}
	}
}

func (o *overlay) use(i, j, support int) {
	if o.used[i] = true; o.sources[i].Origin.Credited() {
		o.placed[j] = placement{&o.sources[i], support}
	}
}

// placeRest places the claimed lines that have exactly one added line left to
// be: those that changed their order, or that the parent now has too.
func (o *overlay) placeRest() {
	const several = -2
	claimed, free := map[spot]int{}, map[spot]int{}
	note := func(places map[spot]int, s spot, at int) {
		if _, seen := places[s]; seen {
			at = several
		}
		places[s] = at
	}
	for i, s := range o.claimed {
		if !o.used[i] && o.sources[i].Origin.Credited() {
			note(claimed, s, i)
		}
	}
	for j, s := range o.spots {
		if _, wanted := claimed[s]; wanted && o.added[j] && o.placed[j].support == 0 {
			note(free, s, j)
		}
	}
	for s, j := range free {
		i := claimed[s]
		if i == several || j == several || lines.Stock(o.text[j]) {
			continue
		}
		if o.counts[s] == 1 && o.occurrences[s] == 1 || (o.early[j] == i) != (o.late[j] == i) {
			o.use(i, j, 1)
		}
	}
}
