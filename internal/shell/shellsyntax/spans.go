package shellsyntax

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A Span is a part of a command's text: what is between quotes, or else a body.
type Span struct {
	Start, End int
	Body       bool // of a here-document or a here-string, without its last line break
}

// Quoted returns the bodies of the here-documents in some statements of a text, and
// the quoted texts that may hold more, with the offset up to which those are all.
func Quoted(text string, statements []*syntax.Stmt) (spans []Span, end int) {
	offset := func(pos syntax.Pos) int { return min(int(pos.Offset()), len(text)) }
	unread := len(text)
	for _, statement := range statements {
		end = offset(statement.End())
		syntax.Walk(statement, func(node syntax.Node) bool {
			switch n := node.(type) {
			case *syntax.Redirect:
				if n.Hdoc != nil {
					start := strings.LastIndexByte(text[:offset(n.Hdoc.Pos())], '\n') + 1
					spans = append(spans, Span{start, max(start, strings.LastIndexByte(text[:offset(n.Hdoc.End())], '\n')), true})
				} else if n.Op == syntax.Hdoc || n.Op == syntax.DashHdoc {
					unread = min(unread, offset(n.Pos()))
				}
			case *syntax.SglQuoted:
				spans = append(spans, Span{Start: offset(n.Left) + 1, End: offset(n.Right)})
			case *syntax.DblQuoted:
				if slices.ContainsFunc(n.Parts, func(part syntax.WordPart) bool { lit, ok := part.(*syntax.Lit); return ok && Opener(lit.Value) >= 0 }) {
					spans = append(spans, Span{Start: offset(n.Left) + 1, End: offset(n.Right)})
				}
			}
			return true
		})
	}
	return spans, min(end, unread)
}

// Opener returns the end of the first line that seems to open a body, or -1.
func Opener(text string) int {
	end := 0
	for line := range strings.Lines(text) {
		end += len(line)
		if line = strings.TrimSpace(line); strings.Contains(strings.ReplaceAll(line, "<<<", ""), "<<") ||
			strings.HasSuffix(line, "@'") || strings.HasSuffix(line, `@"`) {
			return end
		}
	}
	return -1
}
