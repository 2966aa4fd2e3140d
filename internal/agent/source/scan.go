package source

import (
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// segmentSize is the length of log after which a segment ends when it can.
const segmentSize = 64 << 10

// A Decoder is a pointer to a struct that reads one agent's records.
//
// Whatever it must remember about earlier records goes in exported fields, which are
// saved in cursors: a few small ones, with none of the session's text. The struct is
// copied by assignment, so a map or slice in it must be replaced, never changed in place.
type Decoder[State any] interface {
	*State
	// Decode adds what one record says to the builder, and reports whether the record
	// belongs to the agent's layout, even if it was of no use.
	Decode(record lazyjson.Value) (known bool)
}

// Lines returns the scanner for logs in JSON Lines. Start makes the decoder for one log.
func Lines[State any, D Decoder[State]](start func(*Builder) State) Scanner {
	return Converted[State, D](func(log Log) (io.ReadCloser, error) { return OpenFile(log.Path) }, start)
}

// Converted is [Lines] for logs that open turns into JSON Lines.
func Converted[State any, D Decoder[State]](open func(Log) (io.ReadCloser, error), start func(*Builder) State) Scanner {
	return func(log Log, from Cursor, yield func(Segment) bool) (Cursor, error) {
		s := scanner[State]{builder: NewBuilder(log), yield: yield, start: from}
		s.builder.beforePrompt, s.state, s.decode = s.endSegment, start(s.builder), D(&s.state).Decode
		if err := s.run(open); err != nil {
			return s.start, fmt.Errorf("reading %s: %w", log.Path, err)
		}
		return s.start, nil
	}
}

// Whole returns the scanner for logs of which any part may change. Such a log is one
// segment, which read marks as open unless there is nothing yet.
func Whole(read func(Log) (Segment, error)) Scanner {
	return func(log Log, from Cursor, yield func(Segment) bool) (Cursor, error) {
		if from != (Cursor{}) {
			return from, fmt.Errorf("reading %s: %w", log.Path, ErrReplaced)
		}
		segment, err := read(log)
		if err == nil && segment.Open {
			yield(segment)
		}
		return from, err
	}
}

type visitor struct{ visit func(lazyjson.Value) bool }

func (v *visitor) Decode(record lazyjson.Value) bool { return v.visit(record) }

// EachRecord gives a file's records to visit, which answers as a [Decoder] does.
func EachRecord(path string, visit func(lazyjson.Value) (known bool)) (size int64, damaged int, err error) {
	scan := Lines(func(*Builder) visitor { return visitor{visit} })
	_, err = scan(Log{Path: path}, Cursor{}, func(segment Segment) bool {
		size, damaged = segment.End.Offset, damaged+segment.Damaged
		return true
	})
	return size, damaged, err
}

// A checkpoint is all that reading on from a line needs. It is a cursor's State.
type checkpoint[State any] struct {
	Header
	callIDs
	Lines int64 `json:"lines"`
	State State `json:"state"`
}

type scanner[State any] struct {
	decode  func(lazyjson.Value) bool
	yield   func(Segment) bool
	lines   *lineReader
	builder *Builder
	state   State

	start   Cursor            // of the segment being built
	before  checkpoint[State] // as of the start of the current line
	damaged int               // in the segment
	known   bool              // some record was understood
	foreign bool              // some record was not
	stopped bool
	err     error
}

func (s *scanner[State]) run(open func(Log) (io.ReadCloser, error)) error {
	file, err := open(s.builder.Log)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if s.lines, err = newLineReader(file, s.start); err != nil {
		return err
	}
	if err := s.resume(); err != nil {
		return err
	}
	if err := s.readLines(); err != nil || s.stopped {
		return err
	}
	if !s.known && (s.foreign || s.damaged > 0) {
		return ErrUnknownLayout
	}
	if s.known && s.lines.offset > s.start.Offset {
		s.emit(true)
	}
	return s.err
}

func (s *scanner[State]) resume() error {
	if s.start.Offset == 0 {
		return nil
	}
	s.before.State = s.state // for the fields that are not saved
	if json.Unmarshal([]byte(s.start.State), &s.before) != nil {
		return ErrReplaced
	}
	s.builder.Header, s.builder.line, s.state, s.known = s.before.Header, s.before.Lines, s.before.State, true
	s.builder.ids = s.before.callIDs
	return nil
}

func (s *scanner[State]) readLines() error {
	records := splitter{parser: new(lazyjson.Parser), emit: func(record lazyjson.Value) { s.builder.early.each(record, s.record) }}
	for !s.stopped {
		s.before = checkpoint[State]{s.builder.Header, s.builder.ids, s.builder.line, s.state}
		next, size, err := s.lines.peek()
		if size == 0 {
			return err
		}
		if s.lines.offset-s.start.Offset >= segmentSize && !s.builder.expectsCall() && s.builder.canEnd() {
			s.endSegment()
		}
		s.builder.startLine(s.lines.offset)
		if records.split(next) {
			s.damaged++
		}
		s.builder.endLine(next.finished)
		s.lines.take(size)
	}
	return s.err
}

func (s *scanner[State]) record(record lazyjson.Value) {
	b := s.builder
	b.Time, b.Thread, b.Model, b.Follows = time.Time{}, b.Log.Thread, "", ""
	if s.decode(record) {
		s.known = true
	} else {
		s.foreign = true
	}
	b.midLine = true
}

// endSegment ends the segment before the current line.
func (s *scanner[State]) endSegment() {
	if s.known && !s.stopped && s.lines.offset > s.start.Offset {
		s.emit(false)
	}
}

func (s *scanner[State]) emit(open bool) {
	state, err := json.Marshal(s.before)
	if err != nil {
		s.stopped, s.err = true, err
		return
	}
	segment := Segment{
		Start:   s.start,
		End:     Cursor{Offset: s.lines.offset, Digest: s.lines.digest(), State: string(state)},
		Session: s.builder.flush(s.before.Header),
		Damaged: s.damaged,
		Open:    open,
	}
	if s.damaged = 0; !open {
		s.start = segment.End
	}
	s.stopped = !s.yield(segment)
}
