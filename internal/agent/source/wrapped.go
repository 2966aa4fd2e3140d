package source

import (
	"bytes"

	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// maxWrapped is the size up to which a record may span lines, as pretty-printed JSON does.
const maxWrapped = 4 << 20

// peek returns the next line, with any lines that a record in it goes on to, and its
// size, which is 0 at the end of the log. The caller takes the line once it no longer
// needs the digest before it.
func (r *lineReader) peek() (next line, size int, err error) {
	next, size, err = r.peekLine()
	text := bytes.Trim(next.text, " \t\r\n")
	if !next.finished || next.tooLong || bytes.HasSuffix(text, []byte("}")) || !bytes.HasPrefix(bytes.TrimLeft(text, between), []byte("{")) {
		return next, size, err
	}
	// Reading twice what is needed keeps a log with many such lines linear.
	for short := len(r.buffer)-r.unread < maxWrapped; short && !r.atEnd && len(r.buffer)-r.unread < 2*maxWrapped; {
		if err := r.fill(); err != nil {
			return line{}, 0, err
		}
	}
	unread := r.buffer[r.unread:]
	size = wrappedSize(&r.parser, unread[:min(len(unread), max(size, maxWrapped))], size)
	return line{text: unread[:size], finished: unread[size-1] == '\n'}, size, nil
}

// wrappedSize extends the first line of text, until no whole record crosses its end.
func wrappedSize(parser *lazyjson.Parser, text []byte, size int) int {
	for end := 0; ; {
		start := size - len(bytes.TrimLeft(text[end:size], between))
		if start == size {
			return size
		}
		record, _ := parser.Next(text[start:])
		if !record.IsObject() {
			return size
		}
		if end = start + len(record.Raw()); end > size {
			rest, _, _ := bytes.Cut(text[end:], []byte("\n"))
			size = min(end+len(rest)+1, len(text))
		}
	}
}
