package redact

import "strings"

// maxRow bounds how much of a table's heading is read on either side of a name.
const maxRow = 256

// column hides the cells under a heading such as "password", in Markdown, in CSV
// and in what a database's client prints.
func (s *scan) column(n secretName) {
	text := s.text
	before := at(text, skipBack(text, n.start, 32, isBlank)-1)
	separator := "|"
	if before == ',' {
		separator = ","
	} else if before != '|' {
		return
	}
	first, last := skipBack(text, n.start, maxRow, isInLine), skipUpTo(text, n.end, maxRow, isInLine)
	isName := func(c byte) bool { return isToken(c) || c == separator[0] || c == ' ' && separator == "|" }
	if !consistsOf(text[first:last], isName) || s.table.start <= n.start && n.start < s.table.end {
		return
	}
	place, width := strings.Count(text[first:n.start], separator), strings.Count(text[first:last], separator)
	s.table = span{start: last, end: last}
	for i := last; i < len(text) && !isInLine(text[i]); i = s.table.end {
		i = skipUpTo(text, i, len("\r\n"), func(c byte) bool { return !isInLine(c) })
		row := text[i:skip(text, i, isInLine)]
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
func (s *scan) cell(i int, cell string, c class) {
	value := strings.Trim(cell, " `\"")
	if !strings.Contains(value, " ") && looksLikePassword(value) && isSecretLiteral(value, c) {
		i += strings.Index(cell, value)
		s.hide(i, i+len(value), secret)
	}
}

// insertedValue hides the password in INSERT INTO users (name, password) VALUES ('bob', 'x').
func (s *scan) insertedValue(n secretName) bool {
	text := s.text
	isList := func(c byte) bool { return isWord(c) || isOneOf(c, ", `\"") }
	if !isOneOf(at(text, n.end), ",)`\"") {
		return false
	}
	closing := skipUpTo(text, n.end, maxRow, isList)
	verb := skipUpTo(text, closing+1, 16, func(c byte) bool { return c <= ' ' })
	if at(text, closing) != ')' || !hasAnyPrefix(text[verb:], "VALUES values") {
		return false
	}
	place := strings.Count(text[skipBack(text, n.start, maxRow, isList):n.start], ",")
	for i := verb + len("VALUES"); ; {
		if i = skipUpTo(text, i, 16, func(c byte) bool { return c <= ' ' || c == ',' }); at(text, i) != '(' {
			return true
		}
		var values []int
		if values, i = arguments(text, i); place < len(values) {
			s.quoted(values[place], n.class)
		}
	}
}

// arguments returns where each item starts in the list whose parenthesis is at i,
// and where the list ends.
func arguments(text string, i int) (starts []int, end int) {
	text = text[:min(len(text), i+maxValue)]
	for depth := 0; i < len(text); i++ {
		if _, closer, ok := quotedValue(text, i); ok {
			i = skip(text, closer, func(c byte) bool { return c == '\\' })
			continue
		}
		if text[i] == '(' {
			depth++
		} else if text[i] == ')' {
			depth--
		}
		if depth == 0 {
			return starts, i + 1
		}
		if depth == 1 && isOneOf(text[i], "(,") {
			starts = append(starts, skip(text, i+1, func(c byte) bool { return c <= ' ' }))
		}
	}
	return starts, len(text)
}
