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

// A Decoder adds what one record says to a builder, and reports whether the
// record belongs to the agent's layout, even if it was of no use.
//
// Whatever it must remember about earlier records goes in state, which is saved
// in cursors: a few small exported fields, with none of the session's text.
// State is copied by assignment, so a map or slice in it must be replaced, never
// changed in place.
type Decoder[State any] func(state *State, record lazyjson.Value, b *Builder) (known bool)

// ScanLines implements [Reader.Scan] for a log in JSON Lines.
func ScanLines[State any](log Log, from Cursor, decode Decoder[State], yield func(Segment) bool) (Cursor, error) {
	return ScanConverted(log, OpenFile, from, decode, yield)
}

// ScanConverted is [ScanLines] for a log that open turns into JSON Lines.
func ScanConverted[State any](log Log, open func(path string) (io.ReadCloser, error), from Cursor, decode Decoder[State], yield func(Segment) bool) (Cursor, error) {
	s := scanner[State]{decode: decode, yield: yield, start: from}
	s.builder = Builder{Header: Header{ID: log.Session}, log: log, beforePrompt: s.endSegment}
	if err := s.run(open, log.Path); err != nil {
		return s.start, fmt.Errorf("reading %s: %w", log.Path, err)
	}
	return s.start, nil
}

// A checkpoint is all that reading on from a line needs. It is a cursor's State.
type checkpoint[State any] struct {
	Header
	callIDs
	Lines int64 `json:"lines"`
	State State `json:"state"`
}

type scanner[State any] struct {
	decode  Decoder[State]
	yield   func(Segment) bool
	lines   *lineReader
	builder Builder
	state   State

	start   Cursor            // of the segment being built
	before  checkpoint[State] // as of the start of the current line
	damaged int               // in the segment
	known   bool              // some record was understood
	foreign bool              // some record was not
	stopped bool
	err     error
}

func (s *scanner[State]) run(open func(string) (io.ReadCloser, error), path string) error {
	file, err := open(path)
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
	if json.Unmarshal([]byte(s.start.State), &s.before) != nil {
		return ErrReplaced
	}
	s.builder.Header, s.builder.line, s.state, s.known = s.before.Header, s.before.Lines, s.before.State, true
	s.builder.ids = s.before.callIDs
	return nil
}

func (s *scanner[State]) readLines() error {
	records := splitter{emit: func(record lazyjson.Value) { s.builder.early.each(record, s.record) }}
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
	b := &s.builder
	b.Time, b.Thread, b.Model, b.Follows = time.Time{}, b.log.Thread, "", ""
	if s.decode(&s.state, record, b) {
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
