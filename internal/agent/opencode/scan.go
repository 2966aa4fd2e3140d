package opencode

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// scan splits a session before each of the user's messages. A cursor's Offset counts
// messages, and its Digest covers their stamps, so a message that changes or goes
// behind the cursor has the session read again.
func scan(log source.Log, from source.Cursor, yield func(source.Segment) bool) (source.Cursor, error) {
	start := from // of the turn that is being read
	err := withConversation(log, func(c conversation) error {
		var at source.Cursor
		for _, ref := range c.refs[:max(0, min(from.Offset, int64(len(c.refs))))] {
			at = advance(at, ref)
		}
		if at != from {
			return source.ErrReplaced
		}
		d := newDecoder(log, c.session)
		if at.Offset == 0 {
			d.damaged = c.damaged
		}
		for _, ref := range c.refs[at.Offset:] {
			m, err := c.load(ref)
			if err != nil {
				return err
			}
			info := lazyjson.Parse(m.info)
			// A prompt can be queued while the response before it is still changing.
			if info.Get("role").Is("user") && at != start && !d.responding {
				turn := d.endTurn(source.Segment{Start: start, End: at})
				if start = at; !yield(turn) {
					return nil
				}
			}
			d.b.StartRecord(at.Offset)
			d.message(m, info)
			at = advance(at, ref)
		}
		if at != start {
			yield(d.endTurn(source.Segment{Start: start, End: at, Open: true}))
		}
		return nil
	})
	if errors.Is(err, source.ErrUnknownLayout) && from != (source.Cursor{}) {
		err = source.ErrReplaced
	}
	if err != nil {
		return start, fmt.Errorf("reading %s: %w", log.Path, err)
	}
	return start, nil
}

func advance(at source.Cursor, past messageRef) source.Cursor {
	data := binary.BigEndian.AppendUint64([]byte(past.id), at.Digest)
	hash := fnv.New64a()
	_, _ = hash.Write(binary.AppendVarint(data, past.stamp))
	return source.Cursor{Offset: at.Offset + 1, Digest: hash.Sum64()}
}
