package detect

import (
	"strings"

	"github.com/git-ctx/ctx/internal/redact/judge"
	"github.com/git-ctx/ctx/internal/redact/lex"
)

// maxRow bounds how much of a table's heading is read on either side of a name.
const maxRow = 256

// column hides the cells under a heading such as "password", in Markdown, in CSV
// and in what a database's client prints.
func (s *Scan) column(n secretName) {
	text := s.text
	before := lex.At(text, lex.SkipBack(text, n.start, 32, lex.IsBlank)-1)
	separator := "|"
	if before == ',' {
		separator = ","
	} else if before != '|' {
		return
	}
	isName := func(c byte) bool { return lex.IsToken(c) || c == separator[0] || c == ' ' && separator == "|" }
	first, last := lex.SkipBack(text, n.start, maxRow, isName), lex.SkipUpTo(text, n.end, maxRow, isName)
	place, width := strings.Count(text[first:n.start], separator), strings.Count(text[first:last], separator)
	// A name after a comma and a space is a parameter, not a heading.
	if place == 0 || s.table.start <= n.start && n.start < s.table.end {
		return
	}
	s.table = span{start: last, end: last}
	for i := last; i < len(text) && !lex.IsInLine(text[i]); i = s.table.end {
		i = lex.SkipUpTo(text, i, len("\r\n"), func(c byte) bool { return !lex.IsInLine(c) })
		row := text[i:lex.Skip(text, i, lex.IsInLine)]
		if strings.Count(row, separator) == width {
			cells := strings.Split(row, separator)
			s.cell(i+len(strings.Join(cells[:place], separator))+len(separator), cells[place], n.class)
		} else if !strings.Contains(row, "--") {
			return
		}
		s.table.end = i + len(row)
	}
}

// cell hides the content of the cell at i, if it reads as data.
func (s *Scan) cell(i int, cell string, c judge.Class) {
	value := strings.Trim(cell, " `\"")
	if !strings.Contains(value, " ") && judge.LooksLikePassword(value) && judge.IsSecretLiteral(value, c) {
		i += strings.Index(cell, value)
		s.Hide(i, i+len(value), Secret)
	}
}

// insertedValue hides the password in INSERT INTO users (name, password) VALUES ('bob', 'x').
func (s *Scan) insertedValue(n secretName) bool {
	text := s.text
	isList := func(c byte) bool { return lex.IsWord(c) || lex.IsOneOf(c, ", `\"") }
	if !lex.IsOneOf(lex.At(text, n.end), ",)`\"") {
		return false
	}
	closing := lex.SkipUpTo(text, n.end, maxRow, isList)
	verb := lex.SkipUpTo(text, closing+1, 16, func(c byte) bool { return c <= ' ' })
	if lex.At(text, closing) != ')' || !lex.HasAnyPrefix(text[verb:], "VALUES values") {
		return false
	}
	place := strings.Count(text[lex.SkipBack(text, n.start, maxRow, isList):n.start], ",")
	for i := verb + len("VALUES"); ; {
		if i = lex.SkipUpTo(text, i, 16, func(c byte) bool { return c <= ' ' || c == ',' }); lex.At(text, i) != '(' {
			return true
		}
		var values []int
		if values, i = lex.Arguments(text, i); place < len(values) {
			s.quoted(values[place], n.class)
		}
	}
}
