package replay

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/system/lines"
)

// Fate is what became of a line after its author wrote it. A greater fate
// hides a lesser one.
type Fate uint8

// The fates.
const (
	Intact Fate = iota
	Formatted
	Moved
	Altered
)

// adopt brings the file to a content that something unknown produced.
func (f *File) adopt(content lines.Text, now int) {
	f.lines = f.carry(f.lines, 0, len(f.lines), content, now)
}

// carry returns the lines of content, with the authors of those in all[from:to]
// that they came from.
func (f *File) carry(all []*line, from, to int, content lines.Text, now int) []*line {
	old := all[from:to]
	p := f.relate(old, content)
	gone := make([]bool, len(old))
	for _, link := range p.Links {
		if link.Relation == lines.Altered {
			gone[link.From] = true
		}
	}
	for i, kept := range p.Kept {
		if !kept || gone[i] {
			f.bury(all, from+i, lost)
		}
	}
	return follow(p, old, now)
}

// relate pairs lines with what something unknown made of them.
func (f *File) relate(old []*line, content lines.Text) *lines.Pairing {
	p := lines.Pair(textOf(old), content)
	if slices.ContainsFunc(old, func(l *line) bool { return l.author != nil }) {
		p.Reflow(lines.EssenceIn(f.path))
		p.Extend()
		p.Unfold()
		p.Alter(func(i int) bool { return old[i].author != nil })
	}
	p.Extend()
	return p
}

// follow returns the pairing's new lines, each with what it has from old ones.
func follow(p *lines.Pairing, old []*line, now int) []*line {
	result, wholes := make([]*line, len(p.Links)), map[*line]*whole{}
	for j, link := range p.Links {
		text := strings.TrimSuffix(p.New.Lines[j], "\r")
		if link.Relation == lines.Same && old[link.From].text == text {
			result[j] = old[link.From]
			continue
		}
		l := line{seen: now}
		switch link.Relation {
		case lines.Same:
			l = *old[link.From]
		case lines.Reflowed:
			l = reflowed(old[link.From:link.To], text, now, wholes)
		case lines.Altered:
			l = altered(old[link.From], text, now)
		case lines.Fresh:
		}
		l.text, l.key = text, p.New.Keys[j]
		result[j] = &l
	}
	return result
}

// reflowed returns the line that a formatter made from parts of others. It is
// an author's only if it has something of the author's and nothing foreign.
func reflowed(parts []*line, text string, now int, wholes map[*line]*whole) line {
	result, essence := line{seen: now, inherited: elsewhere}, lines.Essence(text)
	for _, part := range parts {
		switch {
		case lines.Trivial(part.text) && len(parts) > 1:
		case part.isForeign():
			return line{seen: part.seen}
		case part.author == nil || result.author != nil && result.author.ID > part.author.ID:
		case wholeOf(part, wholes).brought(essence):
			result = *part
			result.fate = max(part.fate, Formatted)
		}
	}
	return result
}

// A whole is an author's line that a formatter may have cut into very many pieces.
type whole struct {
	essence, predecessor string
	next                 int // in predecessor, after the last piece that was found there
	searches             int
}

func wholeOf(l *line, known map[*line]*whole) *whole {
	if known[l] == nil {
		known[l] = &whole{essence: lines.Essence(l.text), predecessor: lines.Essence(l.predecessor())}
	}
	return known[l]
}

// brought reports whether the line's next piece is new, rather than its predecessor's.
func (w *whole) brought(piece string) bool {
	const maxSearches = 1000
	switch {
	case piece == w.essence || w.predecessor == "" && piece != "":
		return true
	case strings.HasPrefix(w.predecessor[w.next:], piece):
		w.next += len(piece)
		return false
	case w.searches == maxSearches:
		return false
	}
	w.searches++
	at := strings.Index(w.predecessor, piece)
	if at >= 0 {
		w.next = at + len(piece)
	}
	return at < 0
}

// altered returns the line that a small change made of an author's. It stays
// the author's only if the author's own share of it survives.
func altered(from *line, text string, now int) line {
	result := *from
	result.fate, result.seen, result.wrote = Altered, now, cmp.Or(from.wrote, from.text)
	if !lines.Survives(result.wrote, from.predecessor(), text) {
		return line{seen: now}
	}
	return result
}

// predecessor returns the line that authors made this one from, if any.
func (l *line) predecessor() string {
	for l.author != nil {
		closest := lines.Closest(l.text, textOf(l.replaced).Lines)
		if closest < 0 {
			return ""
		}
		l = l.replaced[closest]
	}
	return l.text
}

// spend gives back to the parent those of its lines that early edits wrote, or
// that left the file and came back. An earlier commit has had them already.
func (f *File) spend() {
	missing := len(f.parent.Keys)
	for _, l := range f.lines {
		if l.inherited > 0 {
			missing--
		}
	}
	spendable := func(l *line) bool {
		return l.inherited == elsewhere || l.inherited == 0 && (l.author == nil || l.author.Early)
	}
	if missing == 0 || !slices.ContainsFunc(f.lines, spendable) {
		return
	}
	current, parent := textOf(f.lines), lines.Text{Lines: f.parent.Lines, Keys: slices.Clone(f.parent.Keys)}
	for j, l := range f.lines {
		if l.inherited > 0 {
			// A key of their own pins the two together.
			current.Keys[j], parent.Keys[l.inherited-1] = lines.Key(l.inherited), lines.Key(l.inherited)
		} else if !spendable(l) {
			current.Keys[j] = 0
		}
	}
	p, inherited := lines.PairAll(parent, current), f.parentLines()
	f.lines = slices.Clone(f.lines)
	for j, link := range p.Links {
		if link.Relation == lines.Same && f.lines[j].inherited <= 0 {
			inherited[link.From].text = f.lines[j].text
			f.lines[j] = inherited[link.From]
		}
	}
	for gap := range p.Gaps() {
		for j := gap.New0; j < gap.New1; j++ {
			if l := *f.lines[j]; l.author != nil && l.replaced == nil {
				l.replaced, f.lines[j] = near(inherited, gap, j), &l
			}
		}
	}
}
