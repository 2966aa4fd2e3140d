package source

import (
	"bytes"
	"slices"

	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// padding may surround a record: white space and byte order marks.
const padding = " \t\r\n\ufeff"

// between may also come between whole records, as in a JSON array.
const between = padding + ",[]"

// A splitter finds the whole records in a line, however damaged the rest is.
type splitter struct {
	parser *lazyjson.Parser
	emit   func(lazyjson.Value)
}

// split emits the line's records, and reports whether anything else was there.
// A crash can leave NUL bytes in place of records, or a record cut short with
// the next one straight after it.
func (s *splitter) split(l line) (damaged bool) {
	text := l.text
	if l.tooLong {
		text = text[bytes.LastIndexByte(text, 0)+1:]
		if damaged = true; len(text) > MaxRecord {
			return l.finished
		}
	}
	for {
		piece, rest, holed := bytes.Cut(text, []byte{0})
		if broken := s.leading(piece); len(broken) > 0 && (l.finished || holed) {
			s.trailing(broken)
			damaged = true
		}
		if !holed {
			return damaged && l.finished
		}
		text, damaged = bytes.TrimLeft(rest, "\x00"), true
	}
}

// leading emits the records at the start of text, and returns what is left.
func (s *splitter) leading(text []byte) []byte {
	for len(text) > 0 {
		if text[0] != '{' {
			text = bytes.TrimLeft(text, between)
		}
		record, rest := s.parser.Next(text)
		if !record.IsObject() {
			break
		}
		s.emit(record)
		text = rest
	}
	return text
}

// trailing emits the records that follow a broken one.
func (s *splitter) trailing(text []byte) {
	var records [][]byte
	for {
		text = bytes.TrimRight(text, padding)
		start := lazyjson.LastObject(text)
		if start <= 0 || len(records) > 0 && looksNested(text[:start]) {
			break
		}
		records = append(records, text[start:])
		text = text[:start]
	}
	for _, record := range slices.Backward(records) {
		s.leading(record)
	}
}

// looksNested reports whether an object after text is likely to be a part of
// the broken record.
func looksNested(text []byte) bool {
	text = bytes.TrimRight(text, padding)
	return len(text) > 0 && bytes.ContainsAny(text[len(text)-1:], ":,[")
}

// Sniff returns the one of a file's first records that match accepts first. A file
// that cannot be read has none, and is for a scan to report.
func Sniff(path string, match func(record lazyjson.Value) bool) lazyjson.Value {
	return sniff(path, 0, match)
}

// RecordAt returns the first record from an offset on, as [Sniff] does.
func RecordAt(path string, offset int64) lazyjson.Value {
	return sniff(path, offset, lazyjson.Value.Exists)
}

func sniff(path string, offset int64, match func(record lazyjson.Value) bool) (found lazyjson.Value) {
	const maxLines = 200
	file, err := OpenFile(path)
	if err != nil {
		return found
	}
	defer file.Close()
	lines, err := newLineReader(file, Cursor{})
	if err != nil || lines.skipTo(max(offset, 0)) != nil {
		return found
	}
	records := splitter{parser: new(lazyjson.Parser)}
	records.emit = func(record lazyjson.Value) {
		if !found.Exists() && match(record) {
			found, records.parser = record, new(lazyjson.Parser) // the record keeps the old one
		}
	}
	for range maxLines {
		next, size, _ := lines.peek()
		if records.split(next); size == 0 || found.Exists() {
			break
		}
		lines.take(size)
	}
	return found
}
