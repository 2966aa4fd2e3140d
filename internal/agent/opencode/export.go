package opencode

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
	"github.com/git-ctx/ctx/internal/system/plaintext"
)

// An exportRecord is a line of an exported session. The first has the session,
// and each message is followed by its parts.
type exportRecord struct {
	Session *session        `json:"opencodeSession,omitempty"`
	Root    string          `json:"root,omitempty"`    // the session that a subagent works for
	Agent   product         `json:"agentID,omitempty"` // empty for OpenCode
	Message string          `json:"message,omitempty"`
	Part    string          `json:"part,omitempty"`
	Data    json.RawMessage `json:"data,omitempty"`
}

func isExport(head []byte) bool {
	text, _ := plaintext.Decode(head) // it may end inside a character
	return bytes.HasPrefix(text, []byte(`{"opencodeSession":`))
}

// export writes one log, and nothing else that is in its store.
func (p product) export(log source.Log, w io.Writer) error {
	return withConversation(log, func(c conversation) error {
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		header := exportRecord{Session: &c.session, Root: log.Session}
		if p != openCode {
			header.Agent = p
		}
		if err := encoder.Encode(header); err != nil {
			return err
		}
		for _, ref := range c.refs {
			m, err := c.load(ref)
			if err != nil {
				return err
			}
			records := []exportRecord{{Message: m.id, Data: validOrQuoted(m.info)}}
			for _, part := range m.parts {
				records = append(records, exportRecord{Message: m.id, Part: part.id, Data: validOrQuoted(part.data)})
			}
			for _, record := range records {
				if err := encoder.Encode(record); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// validOrQuoted keeps a damaged record as a string.
func validOrQuoted(data []byte) json.RawMessage {
	if !json.Valid(data) {
		return quoted(string(data))
	}
	return data
}

func readExport(path string) (header exportRecord, c conversation, err error) {
	byID := map[string]*message{}
	c.load = func(ref messageRef) (message, error) { return *byID[ref.id], nil }
	_, c.damaged, err = source.EachRecord(path, func(record lazyjson.Value) (known bool) {
		if record.Get("opencodeSession").Exists() {
			return json.Unmarshal(record.Raw(), &header) == nil
		}
		id, data := record.Get("message").String(), bytes.Clone(record.Get("data").Raw())
		if id == "" {
			return false
		}
		if byID[id] == nil {
			byID[id] = &message{id: id, info: []byte("{}")}
			c.refs = append(c.refs, messageRef{id: id, stamp: int64(crc32.ChecksumIEEE(data))})
		}
		if m := byID[id]; record.Get("part").Exists() {
			m.parts = append(m.parts, part{record.Get("part").String(), data})
		} else {
			m.info = data
		}
		return true
	})
	if header.Session == nil {
		return header, c, cmp.Or(err, fmt.Errorf("reading %s: %w", path, source.ErrUnknownLayout))
	}
	c.session = *header.Session
	return header, c, err
}
