package gemini

import (
	"bytes"
	"errors"
	"io"

	"github.com/git-ctx/ctx/internal/agent/source"
)

// A documentSplitter takes the messages out of a document as it is written to it, so
// that only one is in memory. It follows strings and brackets, and checks nothing.
type documentSplitter struct {
	emit    func(message []byte) // one that is too long is cut short
	outline []byte               // the document without its messages and white space

	message         []byte
	depth           int
	quoted, escaped bool
	inList          bool
}

const (
	listDepth  = 2
	maxOutline = 1 << 20
)

// split reads a document to its end, and returns its size.
func (s *documentSplitter) split(path string) (int64, error) {
	file, err := source.OpenFile(path)
	if err != nil {
		return 0, err
	}
	size, err := io.Copy(s, file)
	if len(s.message) > 0 {
		s.emit(s.message)
	}
	return size, errors.Join(err, file.Close())
}

func (s *documentSplitter) Write(data []byte) (int, error) {
	for _, b := range data {
		before := s.depth
		s.follow(b)
		switch {
		case s.inList && max(before, s.depth) > listDepth:
			if len(s.message) < source.MaxRecord {
				s.message = append(s.message, b)
			}
			if s.depth == listDepth {
				s.emit(s.message)
				s.message = s.message[:0]
			}
		case s.inList && s.depth == listDepth, !s.quoted && b <= ' ', len(s.outline) == maxOutline:
		default:
			s.outline = append(s.outline, b)
			s.inList = b == '[' && s.depth == listDepth && bytes.HasSuffix(s.outline, []byte(`"messages":[`))
		}
	}
	return len(data), nil
}

func (s *documentSplitter) follow(b byte) {
	switch {
	case s.escaped:
		s.escaped = false
	case b == '"':
		s.quoted = !s.quoted
	case s.quoted:
		s.escaped = b == '\\'
	case b == '{' || b == '[':
		s.depth++
	case b == '}' || b == ']':
		s.depth--
	}
}
