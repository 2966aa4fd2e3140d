package replay

import (
	"slices"

	"github.com/git-ctx/ctx/internal/system/lines"
)

// A search finds buried lines again in the committed files.
type search struct {
	byEssence map[lines.Key][]grave
	causes    map[*line]cause    // of the lines that are still buried
	alive     map[lines.Key]bool // authors' lines that the commit has in their places
}

func (t *Tree) newSearch() *search {
	s := &search{map[lines.Key][]grave{}, make(map[*line]cause, len(t.graves)), map[lines.Key]bool{}}
	for _, g := range t.graves {
		l := g.lines[g.at]
		if s.causes[l] = g.cause; !lines.Trivial(l.text) {
			key := essenceKey(l)
			s.byEssence[key] = append(s.byEssence[key], g)
		}
	}
	for _, f := range t.changed {
		for _, l := range f.lines {
			if l.author != nil && l.fate != Altered {
				s.alive[l.key] = true
			}
		}
	}
	return s
}

// wanting reports whether a line could do with a better explanation.
func wanting(l *line) bool {
	return l.isForeign() || l.fate == Altered
}

// revive gives the file's unexplained lines back to the authors who wrote them.
func (s *search) revive(f *File) {
	const maxTries = 8
	shuffled, end := false, 0 // of the current stretch of unexplained lines
	for j := 0; j < len(f.lines); j++ {
		if !wanting(f.lines[j]) {
			continue
		}
		if j >= end {
			shuffled, end = s.stretch(f, j)
		}
		if lines.Trivial(f.lines[j].text) {
			continue
		}
		var best match
		graves, longest := s.byEssence[essenceKey(f.lines[j])], 1
		for _, g := range slices.Backward(graves[max(0, len(graves)-maxTries):]) {
			m := s.measure(g, f, j)
			if longest = max(longest, m.to-j); m.gained > best.gained && m.convincing(f, shuffled) {
				best = m
			}
		}
		if best.gained > 0 {
			s.apply(best, f)
			j = best.to - 1
		} else {
			j += longest / 2 // a later line may start a better match, but trying each would be quadratic
		}
	}
}

// stretch returns the end of the unexplained lines from j on, and whether they
// were all lost from the same file, as when imports are sorted.
func (s *search) stretch(f *File, j int) (shuffled bool, end int) {
	for shuffled = true; j < len(f.lines) && wanting(f.lines[j]); j++ {
		if l := f.lines[j]; shuffled && !lines.Trivial(l.text) {
			graves := s.byEssence[essenceKey(l)]
			shuffled = len(graves) > 0 && graves[len(graves)-1].file == f
		}
	}
	return shuffled, j
}

// A match lays a grave's neighbourhood over a file's lines from up to to.
type match struct {
	grave
	from, to, shift int // shift leads from the file's lines to the grave's
	gained          int // lines that the match explains
	// distinct counts, and size measures, those that occur nowhere else.
	distinct, size int
	// before and after tell whether the neighbours on that side are the same too.
	before, after bool
	whole         bool // no buried neighbour is left over
}

func (s *search) measure(g grave, f *File, j int) match {
	m := match{grave: g, from: j, to: j, shift: g.at - j}
	if !s.gains(m, f, j) {
		return match{}
	}
	for m.from > 0 && s.gains(m, f, m.from-1) && lines.Trivial(f.lines[m.from-1].text) {
		m.from--
	}
	imports := 0
	for ; s.gains(m, f, m.to); m.to++ {
		l := f.lines[m.to]
		m.gained++
		if !lines.Stock(l.text) && !s.alive[l.key] && f.inParent(l.key) == 0 && g.file.inParent(l.key) == 0 {
			m.distinct, m.size = m.distinct+1, m.size+len(lines.Squeeze(l.text))
			if lines.Import(l.text) {
				imports++
			}
		}
	}
	// Any two files may import the same.
	if g.file != f && m.gained < len(g.lines) {
		m.distinct -= imports
	}
	m.before, m.after = m.flanked(f, m.from-1, -1), m.flanked(f, m.to, 1)
	m.whole = !s.leftOver(g, m.from-1+m.shift, -1) && !s.leftOver(g, m.to+m.shift, 1)
	return m
}

func (s *search) gains(m match, f *File, j int) bool {
	if !m.equal(f, j) {
		return false
	}
	l, buried := f.lines[j], m.lines[j+m.shift]
	return wanting(l) && s.causes[buried] != 0 && buried.author.ID < l.seen
}

func (m match) equal(f *File, j int) bool {
	i := j + m.shift
	return i >= 0 && i < len(m.lines) && j >= 0 && j < len(f.lines) &&
		(m.lines[i].key == f.lines[j].key || essenceKey(m.lines[i]) == essenceKey(f.lines[j]) && !lines.Regrouped(m.lines[i].text, f.lines[j].text))
}

// maxContext is how many neighbours are looked at on each side of a match.
const maxContext = 4

// flanked reports whether the neighbours from line j on agree, as far as one
// that says something or the file's edge.
func (m match) flanked(f *File, j, step int) bool {
	for range maxContext {
		if !m.equal(f, j) {
			i := j + m.shift
			return (j < 0 || j == len(f.lines)) && (i < 0 || i == len(m.lines))
		}
		if !lines.Stock(f.lines[j].text) {
			return true
		}
		j += step
	}
	return false
}

func (s *search) leftOver(g grave, i, step int) bool {
	for n := 0; n < maxContext && i >= 0 && i < len(g.lines) && s.causes[g.lines[i]] != 0; n, i = n+1, i+step {
		if !lines.Trivial(g.lines[i].text) {
			return true
		}
	}
	return false
}

// How much text is too much to be the same by chance.
const fewLines, manyLines, fewBytes, manyBytes = 2, 3, 40, 80

// convincing reports whether the match is more than a person's typing the same.
func (m match) convincing(f *File, shuffled bool) bool {
	early := m.lines[m.at].author.Early
	switch {
	case m.file == f && m.cause != undone && (m.before && m.after || (m.before || m.after) && m.cause != withdrawn && (m.distinct > 0 || !early)):
		return true
	case m.cause == withdrawn || m.cause == undone:
		return m.distinct >= manyLines && m.size >= manyBytes
	case m.file != f:
		return m.distinct >= fewLines && (m.size >= fewBytes || m.whole)
	case m.cause == unplaced && m.whole && !early && shuffled:
		return true
	}
	return m.distinct > 0 && (shuffled || m.cause == unplaced) || m.distinct >= fewLines && m.size >= fewBytes
}

func (s *search) apply(m match, f *File) {
	for j := m.from; j < m.to; j++ {
		buried := m.lines[j+m.shift]
		l := *buried
		if l.key != f.lines[j].key {
			l.fate = max(l.fate, Formatted)
		}
		if m.file != f || m.cause != unplaced && !m.before && !m.after {
			l.fate = max(l.fate, Moved)
		}
		l.text, l.key = f.lines[j].text, f.lines[j].key
		f.lines[j] = &l
		delete(s.causes, buried)
	}
}
