package provenance

import (
	"strings"

	"github.com/git-ctx/ctx/provenance/internal/lines"
)

// slide moves credits to where git's diff has the added lines. A block that
// starts or ends like its neighbour can be placed in several equal ways.
func slide[T comparable](credits []T, text []string, added []bool) {
	var none T
	// shift passes credits from beyond one end of a hunk to its other end.
	shift := func(inside, outside, step int) {
		for stop := outside; inside != stop && outside >= 0 && outside < len(text); inside, outside = inside+step, outside+step {
			if added[outside] || credits[inside] != none || credits[outside] == none || lines.KeyOf(text[inside]) != lines.KeyOf(text[outside]) {
				return
			}
			credits[inside], credits[outside] = credits[outside], none
		}
	}
	for start := 0; start < len(text); start++ {
		end := start
		for end < len(text) && added[end] {
			end++
		}
		if end > start && credits[end-1] != none {
			shift(start, end, 1)
		}
		if end > start && credits[start] != none {
			shift(end-1, start-1, -1)
		}
		start = end
	}
}

// followBlocks lets added brackets and blank lines, which anyone may have typed,
// go with the block that they are in.
func followBlocks(findings []finding, text []string, added []bool) {
	type opener struct{ line, indent int }
	var open []opener
	previous := -1 // the last line that is not blank
	for j, line := range text {
		if lines.Blank(line) {
			continue
		}
		indent, start := len(line)-len(strings.TrimLeft(line, " \t")), -1
		for len(open) > 0 && open[len(open)-1].indent >= indent {
			if top := open[len(open)-1]; top.indent == indent {
				start = top.line
			}
			open = open[:len(open)-1]
		}
		open = append(open, opener{j, indent})
		if added[j] && start >= 0 && added[start] && closes(line, text[start]) {
			switch {
			case findings[j].act == nil && findings[start].origin != Edited:
				findings[j] = findings[start].inBlock()
			case findings[start].act == nil && findings[previous].act == nil:
				findings[j] = finding{}
			}
		}
		previous = j
	}
	fillBetween(findings, text)
}

// fillBetween credits the wordless lines between two lines of one act.
func fillBetween(findings []finding, text []string) {
	previous := -1
	for j, f := range findings {
		if f.act == nil && lines.Trivial(text[j]) {
			continue
		}
		if previous >= 0 && findings[previous].act == f.act && f.origin != Edited {
			for between := previous + 1; between < j; between++ {
				findings[between] = f.inBlock()
			}
		}
		previous = j
	}
}

func (f finding) inBlock() finding {
	if f.act != nil {
		f.evidence = EvidenceBlock
	}
	return f
}

// closes reports whether line only closes a bracket that opener ends with.
func closes(line, opener string) bool {
	line, opener = strings.TrimSpace(line), strings.TrimSpace(opener)
	kind := strings.IndexByte(")]}", line[0])
	return kind >= 0 && lines.Trivial(line) && opener[len(opener)-1] == "([{"[kind]
}
