package provenance

import (
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/provenance/replay"
	"github.com/git-ctx/ctx/internal/system/lines"
)

// slide moves credits to where git's diff has the added lines. A block that
// starts or ends like its neighbour can be placed in several equal ways. Only
// lines that are open take a credit.
func slide[T comparable](credits []T, text []string, added []bool, open func(j int) bool) {
	var none T
	// shift passes credits from beyond one end of a hunk to the lines at its other
	// end, if that makes one credited block of them.
	shift := func(inside, outside, step int) {
		n := 0
		for ; credits[inside+n] == none; n += step {
			from, to := outside+n, inside+n
			if from < 0 || from == len(text) || added[from] || credits[from] == none || !open(to) || lines.KeyOf(text[from]) != lines.KeyOf(text[to]) {
				return
			}
		}
		for k := 0; k != n; k += step {
			credits[inside+k], credits[outside+k] = credits[outside+k], none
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

// passInwards settles which closing bracket is new when a block gets wrapped in
// another. The outer one is, but git shows it as unchanged and the inner as added.
func passInwards(findings []finding, text []string, added []bool, credits []replay.Credit) {
	spare := -1 // a credited bracket that git shows as unchanged
	for j, line := range slices.Backward(text) {
		switch {
		case findings[j].act != nil && !added[j] && !lines.Blank(line) && closingBracket(line) >= 0:
			spare = j
		case spare < 0:
		case lines.KeyOf(line) != lines.KeyOf(text[spare]):
			spare = -1
		case added[j] && findings[j].act == nil && !credits[j].Foreign:
			findings[j], spare = findings[spare].inBlock(), -1
		}
	}
}

// followBlocks lets added brackets, blank lines and boilerplate, which anyone
// may have typed, go with the block that they are in.
func followBlocks(findings []finding, text []string, added []bool, credits []replay.Credit) {
	var blocks outline
	previous := -1 // the last line that is not blank
	for j, line := range text {
		if lines.Blank(line) {
			continue
		}
		sibling, parent := blocks.enter(j, line)
		opener, bracket := parent, closingBracket(line)
		if bracket >= 0 {
			opener = sibling
		}
		switch {
		case !added[j] || opener < 0 || !added[opener]:
		case findings[j].act == nil:
			if bracket >= 0 && findings[opener].origin != Edited && strings.HasSuffix(strings.TrimSpace(text[opener]), "([{"[bracket:bracket+1]) {
				findings[j] = findings[opener].inBlock()
			}
		// Someone else has since written the block, and may have typed this line too.
		case findings[opener].act == nil && findings[previous].act == nil && credits[opener].Seen > findings[j].act.ID &&
			lines.Stock(line) && !lines.Trivial(text[opener]):
			findings[j] = finding{}
		}
		previous = j
	}
	fillBetween(findings, text)
}

// An outline follows a file's blocks by their indentation, in any language.
type outline []heading

type heading struct{ line, indent int }

// enter returns the line before at the same depth, and the line that opens the
// block around them. Either may be -1.
func (o *outline) enter(j int, line string) (sibling, parent int) {
	indent := len(line) - len(strings.TrimLeft(line, " \t"))
	sibling, parent = -1, -1
	for len(*o) > 0 {
		top := (*o)[len(*o)-1]
		if top.indent < indent {
			parent = top.line
			break
		}
		if *o = (*o)[:len(*o)-1]; top.indent == indent {
			sibling = top.line
		}
	}
	*o = append(*o, heading{j, indent})
	return sibling, parent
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

// closingBracket returns the index in ")]}" of the bracket that a line of
// punctuation starts with, or -1.
func closingBracket(line string) int {
	if !lines.Trivial(line) {
		return -1
	}
	return strings.IndexByte(")]}", strings.TrimSpace(line)[0])
}
