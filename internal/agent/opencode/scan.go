package opencode

import (
	"encoding/binary"
	"hash/fnv"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// A turnScanner splits a session before each of the user's messages. A cursor's
// Offset counts messages, and its Digest covers their stamps, so a message that
// changes or goes behind the cursor has the session read again.
type turnScanner struct {
	log   source.Log
	start source.Cursor
	yield func(source.Segment) bool
}

func (t *turnScanner) scan(from store, s session, refs []messageRef) error {
	at := source.Cursor{}
	if t.start.Offset < 0 || t.start.Offset > int64(len(refs)) {
		return source.ErrReplaced
	}
	for _, ref := range refs[:t.start.Offset] {
		at = advance(at, ref)
	}
	if at != t.start {
		return source.ErrReplaced
	}
	d := newDecoder(t.log, s)
	if exported, ok := from.(*export); ok && at.Offset == 0 {
		d.damaged = exported.damaged
	}
	for _, ref := range refs[at.Offset:] {
		m, err := from.load(ref)
		if err != nil {
			return err
		}
		info := lazyjson.Parse(m.info)
		// A prompt can be queued while the response before it is still changing.
		if info.Get("role").Is("user") && at != t.start && !d.responding {
			if !t.emit(d, at, false) {
				return nil
			}
		}
		d.b.StartRecord(at.Offset)
		d.message(m, info)
		at = advance(at, ref)
	}
	if at != t.start {
		t.emit(d, at, true)
	}
	return nil
}

func (t *turnScanner) emit(d *decoder, end source.Cursor, open bool) bool {
	segment := source.Segment{Start: t.start, End: end, Open: open}
	segment.Session, segment.Damaged = d.endTurn()
	if !open {
		t.start = end
	}
	return t.yield(segment)
}

func advance(at source.Cursor, past messageRef) source.Cursor {
	data := binary.BigEndian.AppendUint64([]byte(past.id), at.Digest)
	hash := fnv.New64a()
	_, _ = hash.Write(binary.AppendVarint(data, past.stamp))
	return source.Cursor{Offset: at.Offset + 1, Digest: hash.Sum64()}
}
