package gemini

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/tidwall/gjson"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// maxHeld is the size of the steps that are sure to be kept of a log that is one JSON
// document. The latest are kept, since commits are about them.
const maxHeld = 24 << 20

// readDocument reads a log that is written anew at each change.
func readDocument(log source.Log) (source.Segment, error) {
	d := newDecoder(source.NewBuilder(log))
	d.b.Dir = d.dir
	segment := source.Segment{Open: true}
	var earlier provenance.Session
	var parser lazyjson.Parser
	var index int64
	splitter := documentSplitter{emit: func(text []byte) {
		message, _ := parser.Next(text)
		if d.b.StartRecord(index); !d.message(message) {
			segment.Damaged++
		}
		if index++; d.b.EndRecord() > maxHeld {
			segment.Damaged += len(earlier.Steps)
			usage := earlier.Usage
			earlier = d.b.Session()
			earlier.Usage = append(usage, earlier.Usage...)
		}
	}}
	size, err := splitter.split(log.Path)
	if err != nil {
		return segment, err
	}
	if !gjson.GetBytes(splitter.outline, "messages").IsArray() {
		return segment, fmt.Errorf("reading %s: %w", log.Path, source.ErrUnknownLayout)
	}
	d.b.Title = gjson.GetBytes(splitter.outline, "summary").Str
	if segment.End.Offset, segment.Session = size, d.b.Session(); len(earlier.Steps) > 0 {
		segment.Session = provenance.Merge(earlier, segment.Session)
	}
	return segment, nil
}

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
