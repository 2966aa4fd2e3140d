package source

import (
	"bytes"
	"errors"
	"hash/crc32"
	"io"

	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

const (
	// MaxRecord is the size of the longest line that is read. A longer one
	// counts as damaged.
	MaxRecord = 32 << 20

	readSize = 128 << 10
	// digestSpan bytes at the start of a log, and as many before a cursor, tell
	// whether the log is still the one that the cursor was made from.
	digestSpan = 1 << 10
)

// A line is valid until the next one is read.
type line struct {
	text     []byte
	finished bool // its writer has gone on to another
	tooLong  bool // text is only a piece of it, unless finished
}

// A lineReader splits a log into lines, in one buffer that it reuses.
type lineReader struct {
	input  io.Reader
	head   []byte // the log's first digestSpan bytes
	buffer []byte // up to digestSpan bytes already given out, then the unread ones
	unread int    // where those start in buffer
	offset int64  // and in the log
	atEnd  bool
	parser lazyjson.Parser
}

// newLineReader returns a reader placed at from, or ErrReplaced.
func newLineReader(input io.Reader, from Cursor) (*lineReader, error) {
	r := &lineReader{input: input, buffer: make([]byte, 0, readSize)}
	if from.Offset < 0 {
		return nil, ErrReplaced
	}
	size := readSize
	if _, seeks := input.(io.Seeker); seeks && from.Offset > readSize {
		size = digestSpan // the rest would be skipped
	}
	if err := r.readUpTo(size); err != nil {
		return nil, err
	}
	r.head = bytes.Clone(r.buffer[:min(len(r.buffer), digestSpan)])
	if err := r.skipTo(from.Offset); err != nil {
		return nil, err
	}
	if r.offset != from.Offset || r.digest() != from.Digest {
		return nil, ErrReplaced
	}
	return r, nil
}

func (r *lineReader) skipTo(offset int64) error {
	if seeker, ok := r.input.(io.Seeker); ok && offset > readSize {
		r.buffer, r.offset, r.atEnd = r.buffer[:0], offset-digestSpan, false
		if _, err := seeker.Seek(r.offset, io.SeekStart); err != nil {
			return ErrReplaced
		}
	}
	for {
		r.take(int(min(offset-r.offset, int64(len(r.buffer)-r.unread))))
		if r.offset == offset || r.atEnd {
			return nil
		}
		if err := r.fill(); err != nil {
			return err
		}
	}
}

// digest identifies the log as far as it has been read.
func (r *lineReader) digest() uint64 {
	head := r.head[:min(r.offset, int64(len(r.head)))]
	tail := r.buffer[max(0, r.unread-digestSpan):r.unread]
	return uint64(crc32.ChecksumIEEE(head))<<32 | uint64(crc32.ChecksumIEEE(tail))
}

func (r *lineReader) take(n int) {
	r.unread += n
	r.offset += int64(n)
}

// fill reads more of the log, making room first.
func (r *lineReader) fill() error {
	drop := max(0, r.unread-digestSpan)
	kept := r.buffer[drop:]
	if len(kept) > cap(r.buffer)-readSize/2 {
		r.buffer = make([]byte, 0, min(2*cap(r.buffer), MaxRecord)+readSize)
	}
	r.buffer, r.unread = append(r.buffer[:0], kept...), r.unread-drop
	return r.readUpTo(cap(r.buffer))
}

func (r *lineReader) readUpTo(size int) error {
	n, err := io.ReadFull(r.input, r.buffer[len(r.buffer):size])
	r.buffer = r.buffer[:len(r.buffer)+n]
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		r.atEnd, err = true, nil
	}
	return err
}

// peekLine is like [lineReader.peek], and stops at the first line end.
func (r *lineReader) peekLine() (next line, size int, err error) {
	for searched := 0; ; {
		unread := r.buffer[r.unread:]
		if i := bytes.IndexByte(unread[searched:], '\n'); i >= 0 {
			size = searched + i + 1
			return line{text: unread[:size], finished: true, tooLong: size > MaxRecord}, size, nil
		}
		if searched = len(unread); r.atEnd || searched > MaxRecord {
			return line{text: unread, tooLong: searched > MaxRecord}, searched, nil
		}
		if err := r.fill(); err != nil {
			return line{}, 0, err
		}
	}
}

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
