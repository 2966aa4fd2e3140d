package replay

import (
	"slices"
	"sort"
	"strings"

	"github.com/git-ctx/ctx/internal/system/lines"
)

// Occurrences says which places a replacement applies to.
type Occurrences uint8

// The choices.
const (
	Only Occurrences = iota // the one place; with several, the replay has lost track
	First
	All
)

// Replace puts new for old, which may be parts of lines. It reports whether it
// found the place, and changes nothing otherwise.
func (f *File) Replace(by *Author, old, new string, which Occurrences) bool {
	f.touch(by)
	old, new = strings.ReplaceAll(old, "\r\n", "\n"), strings.ReplaceAll(new, "\r\n", "\n")
	if old == "" {
		if len(f.lines) > 0 {
			return false
		}
		f.Write(by, new)
		return true
	}
	content, starts := f.join()
	count := strings.Count(content, old)
	if count == 0 || count > 1 && (which == Only && f.verified != by || which == All && !f.tree.mayGrow(count*(len(new)-len(old)))) {
		return false
	}
	lineAt := func(offset int) int { return sort.SearchInts(starts, offset+1) - 1 }
	var spans []span
	for next := strings.Index(content, old); next >= 0; {
		var text strings.Builder
		s := span{from: lineAt(next)}
		done := starts[s.from]
		// Take in every occurrence that begins on a line of this span.
		for next >= 0 && (s.to == 0 || next < starts[s.to]) {
			text.WriteString(content[done:next])
			text.WriteString(new)
			done = next + len(old)
			if s.to = lineAt(done-1) + 1; !strings.HasSuffix(new, "\n") {
				s.to = min(lineAt(done)+1, len(f.lines)) // the next line may be joined to this one
			}
			if next = -1; which == All {
				next = indexFrom(content, old, done)
			}
		}
		text.WriteString(content[done:starts[s.to]])
		s.text = lines.Split(text.String())
		spans = append(spans, s)
	}
	f.rewrite(by, spans)
	return true
}

func indexFrom(text, part string, from int) int {
	if at := strings.Index(text[from:], part); at >= 0 {
		return from + at
	}
	return -1
}

// join returns the file's content, and where each line and the end are in it.
func (f *File) join() (content string, starts []int) {
	starts = make([]int, len(f.lines)+1)
	for i, l := range f.lines {
		starts[i+1] = starts[i] + len(l.text) + 1
	}
	var text strings.Builder
	text.Grow(starts[len(f.lines)])
	for _, l := range f.lines {
		text.WriteString(l.text)
		text.WriteByte('\n')
	}
	return text.String(), starts
}

// A Hunk replaces whole lines. Both sides include its context.
type Hunk struct {
	Line     int // where Old starts, from 1; 0 if unknown
	Old, New []string
}

// Patch applies hunks, ignoring white space and, if it must, some context. The
// lines of a hunk that fits nowhere may still be found in the committed file.
func (f *File) Patch(by *Author, hunks []Hunk) {
	f.touch(by)
	finder := finder{lines: f.lines}
	var spans []span
	shift := 0
	for _, hunk := range hunks {
		hint := finder.floor
		if hunk.Line > 0 {
			hint = hunk.Line - 1 + shift
		}
		s, found := finder.place(hunk, hint)
		if !found || by.Early && f.verified != by && finder.applied(hunk, hint) {
			f.Offer(by, hunk)
			continue
		}
		if hunk.Line > 0 {
			shift = s.from - (hunk.Line - 1)
		}
		spans, finder.floor = append(spans, s), s.to
	}
	f.rewrite(by, spans)
}

// Offer notes the lines that a hunk wrote at an unknown place in the file.
func (f *File) Offer(by *Author, hunk Hunk) {
	f.touch(by)
	if by.Passive {
		return
	}
	f.stale = f.stale || by.Early
	old := unowned(lines.NewText(hunk.Old), by.ID)
	result := f.revise(by, old, span{to: len(old), text: hunk.New})
	for i, l := range result {
		if l.author != nil {
			f.bury(result, i, unplaced)
		}
	}
}

// A finder looks for the places of one patch's hunks, in order.
type finder struct {
	lines  []*line
	floor  int // the end of the hunk before
	places map[lines.Key][]int
}

func (fd *finder) place(hunk Hunk, hint int) (span, bool) {
	if len(hunk.Old) == 0 {
		at := len(fd.lines)
		if hunk.Line > 0 {
			at = min(max(hunk.Line, fd.floor), at)
		}
		return span{from: at, to: at, text: hunk.New}, true
	}
	keys := lines.NewText(hunk.Old).Keys
	lead, trail := contextOf(hunk)
	// All context, then one line a side, then one side alone, then none.
	for n, keep := range [][2]int{{lead, trail}, {1, 1}, {lead, 0}, {0, trail}, {0, 0}} {
		skip, cut := max(0, lead-keep[0]), max(0, trail-keep[1])
		wanted := hunk.Old[skip : len(keys)-cut]
		if n > 0 && !slices.ContainsFunc(wanted, func(text string) bool { return !lines.Stock(text) }) {
			continue
		}
		if at, found := fd.find(keys[skip:len(keys)-cut], hint+skip, hunk.Line > 0); found {
			return span{from: at, to: at + len(wanted), text: hunk.New[skip : len(hunk.New)-cut]}, true
		}
	}
	return span{}, false
}

// applied reports whether the file has a hunk's result, and not what it started from.
// With less context, the hunk would then fit only in some other place.
func (fd *finder) applied(hunk Hunk, hint int) bool {
	has := func(text []string) bool {
		_, found := fd.find(lines.NewText(text).Keys, hint, hunk.Line > 0)
		return found
	}
	return len(hunk.Old) > 0 && slices.ContainsFunc(hunk.New, func(text string) bool { return !lines.Stock(text) }) && !has(hunk.Old) && has(hunk.New)
}

// contextOf counts the lines that a hunk leaves alone at its start and end.
func contextOf(hunk Hunk) (lead, trail int) {
	most := min(len(hunk.Old), len(hunk.New))
	for lead < most && hunk.Old[lead] == hunk.New[lead] {
		lead++
	}
	for lead+trail < most && hunk.Old[len(hunk.Old)-1-trail] == hunk.New[len(hunk.New)-1-trail] {
		trail++
	}
	return lead, trail
}

// find returns the place of keys that is nearest to hint or, if the hint is no
// more than a lower bound, the first.
func (fd *finder) find(keys []lines.Key, hint int, numbered bool) (at int, found bool) {
	const maxTries = 64
	if fd.fits(keys, hint) {
		return hint, true
	}
	if fd.places == nil {
		fd.places = map[lines.Key][]int{}
		for i, l := range fd.lines {
			fd.places[l.key] = append(fd.places[l.key], i)
		}
	}
	rarest := 0
	for n, key := range keys {
		if len(fd.places[key]) < len(fd.places[keys[rarest]]) {
			rarest = n
		}
	}
	if !numbered {
		hint = fd.floor
	}
	places := fd.places[keys[rarest]]
	middle := sort.SearchInts(places, hint+rarest)
	for _, place := range places[max(0, middle-maxTries):min(len(places), middle+maxTries)] {
		if start := place - rarest; (!found || distance(start, hint) < distance(at, hint)) && fd.fits(keys, start) {
			at, found = start, true
		}
	}
	return at, found
}

func (fd *finder) fits(keys []lines.Key, at int) bool {
	return at >= fd.floor && at+len(keys) <= len(fd.lines) &&
		slices.EqualFunc(keys, fd.lines[at:at+len(keys)], func(key lines.Key, l *line) bool { return key == l.key })
}

func distance(a, b int) int {
	return max(a-b, b-a)
}
