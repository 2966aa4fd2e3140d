package lines

import (
	"slices"
	"sort"
)

const (
	maxStarts = 8   // how many old lines are tried as the start of a group
	maxGroup  = 500 // lines of a group that are always read; see reflow.spare
)

// Reflow links groups of lines that are equal once each is reduced by normal
// and joined, however the text is broken into lines.
func (p *Pairing) Reflow(normal func(string) string) {
	for gap := range p.Gaps() {
		r := reflow{Pairing: p, gap: gap, spare: 2 * (gap.Old1 - gap.Old0 + gap.New1 - gap.New0)}
		r.before = mapLines(p.Old.Lines[gap.Old0:gap.Old1], normal)
		r.after = mapLines(p.New.Lines[gap.New0:gap.New1], normal)
		r.run()
	}
}

func mapLines(lines []string, f func(string) string) []string {
	mapped := make([]string, len(lines))
	for i, line := range lines {
		mapped[i] = f(line)
	}
	return mapped
}

// A reflow searches one gap. Its indexes count from the gap's start.
type reflow struct {
	*Pairing
	gap           Gap
	before, after []string // the gap's lines, reduced
	spare         int      // lines past maxGroup that may still be read, which keeps failed tries cheap
}

func (r *reflow) run() {
	starts := map[string][]int{}
	for i, line := range r.Old.Lines[r.gap.Old0:r.gap.Old1] {
		if word := firstWord(line); word != "" {
			starts[word] = append(starts[word], i)
		}
	}
	for i, j := 0, 0; j < len(r.after); {
		candidates := starts[firstWord(r.New.Lines[r.gap.New0+j])]
		candidates = candidates[sort.SearchInts(candidates, i):]
		// The line that follows the last group needs no word to be found by.
		for i < len(r.before) && r.before[i] == "" {
			i++
		}
		tried := append([]int{i}, candidates[:min(len(candidates), maxStarts)]...)
		var links []Link
		for _, start := range tried {
			if links = r.group(start, j); links != nil && r.convincing(links, start == i, j) {
				break
			}
			links = nil
		}
		for n, link := range links {
			r.link(r.gap.New0+j+n, link)
			i = link.To - r.gap.Old0
		}
		j += max(len(links), 1)
	}
}

// convincing rejects a group of boilerplate, unless it goes on from a link.
func (r *reflow) convincing(links []Link, nextOld bool, j int) bool {
	at := r.gap.New0 + j
	if slices.ContainsFunc(r.New.Lines[at:at+len(links)], func(line string) bool { return !Stock(line) }) {
		// Pair has already judged a line that is simply equal.
		if len(links) > 1 || r.New.Keys[at] != r.Old.Keys[links[0].From] {
			return true
		}
	}
	for at > r.gap.New0 && r.after[at-1-r.gap.New0] == "" {
		at--
	}
	return nextOld && (at == r.gap.New0 || r.Links[at-1].Relation != Fresh)
}

// group reads on from old line i and new line j until both sides end a line
// together. It returns a link for each new line, or nil if the sides differ.
func (r *reflow) group(i, j int) []Link {
	if i == len(r.before) || r.after[j] == "" {
		return nil
	}
	var links []Link
	rest, first := r.before[i], i
	for ; j < len(r.after) && r.affords(len(links)); j++ {
		from := i
		if rest == "" && r.after[j] != "" {
			from++
		}
		for line := r.after[j]; line != ""; {
			if rest == "" {
				if i++; i == len(r.before) || !r.affords(i-first) {
					return nil
				}
				rest = r.before[i]
			}
			n := min(len(line), len(rest))
			if line[:n] != rest[:n] {
				return nil
			}
			line, rest = line[n:], rest[n:]
		}
		links = append(links, Link{Reflowed, r.gap.Old0 + from, r.gap.Old0 + i + 1})
		if rest == "" {
			if len(links) == 1 && i == first {
				return r.single(links[0], r.gap.New0+j)
			}
			at := r.gap.New0 + j + 1
			if RegroupedLines(r.Old.Lines[r.gap.Old0+first:r.gap.Old0+i+1], r.New.Lines[at-len(links):at]) {
				return nil
			}
			return links
		}
	}
	return nil
}

// affords reports whether a group that has some lines on one side may have another.
func (r *reflow) affords(lines int) bool {
	if lines >= maxGroup {
		r.spare--
	}
	return lines < maxGroup || r.spare >= 0
}

// single judges a group of one old line and new line j.
func (r *reflow) single(link Link, j int) []Link {
	if r.New.Keys[j] == r.Old.Keys[link.From] {
		link.Relation = Same
	} else if Regrouped(r.Old.Lines[link.From], r.New.Lines[j]) {
		return nil
	}
	return []Link{link}
}

func firstWord(line string) string {
	for word := range words(line) {
		return word
	}
	return ""
}
