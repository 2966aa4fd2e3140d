package shell

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/shell/shellsyntax"
)

// WithoutBodies returns a command's text with mark for the body of each here-document
// and here-string, also of one in quotes for another shell. Where the text does not
// parse, all that follows the line that opens a body is taken for that body.
func (c Command) WithoutBodies(mark string) string { return c.withoutBodies(mark, 0) }

func (c Command) withoutBodies(mark string, depth int) string {
	text := c.Text
	if at := shellsyntax.Opener(text); at < 0 || at == len(text) {
		return text
	}
	var t tree
	if depth < maxShells {
		t = c.parse()
	}
	if t.dialect == POSIX {
		t.quoted, t.end = shellsyntax.Quoted(text, t.statements)
	}
	if at := shellsyntax.Opener(text[t.end:]); !t.whole && at >= 0 && t.end+at < len(text) {
		t.quoted = append(t.quoted, shellsyntax.Span{Start: t.end + at, End: len(text), Body: true})
	}
	slices.SortStableFunc(t.quoted, func(a, b shellsyntax.Span) int { return cmp.Compare(a.Start, b.Start) })
	var kept strings.Builder
	done := 0
	for _, span := range t.quoted {
		switch {
		case span.End <= max(done, span.Start) || span.Start < done && !span.Body:
			continue
		case span.Body:
			kept.WriteString(text[done:max(done, span.Start)] + mark)
		default:
			kept.WriteString(text[done:span.Start] + Command{Text: text[span.Start:span.End]}.withoutBodies(mark, depth+1))
		}
		done = span.End
	}
	return kept.String() + text[done:]
}
