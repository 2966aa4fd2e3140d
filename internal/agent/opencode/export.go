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
	Agent   string          `json:"agentID,omitempty"` // empty for OpenCode
	Message string          `json:"message,omitempty"`
	Part    string          `json:"part,omitempty"`
	Data    json.RawMessage `json:"data,omitempty"`
}

func isExport(head []byte) bool {
	text, _ := plaintext.Decode(head) // it may end inside a character
	return bytes.HasPrefix(text, []byte(`{"opencodeSession":`))
}

// Export writes one log as JSON Lines that [Reader.Open] accepts. Nothing else
// in the store is written.
func (r Reader) Export(log source.Log, w io.Writer) error {
	return withSession(log, func(from store, s session, refs []messageRef) error {
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		header := exportRecord{Session: &s, Root: log.Session}
		if r.name != openCode {
			header.Agent = r.name
		}
		if err := encoder.Encode(header); err != nil {
			return err
		}
		for _, ref := range refs {
			m, err := from.load(ref)
			if err != nil {
				return err
			}
			records := []exportRecord{{Message: m.id, Data: validOrQuoted(m.info)}}
			for _, p := range m.parts {
				records = append(records, exportRecord{Message: m.id, Part: p.id, Data: validOrQuoted(p.data)})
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

// An export is an exported session, read back.
type export struct {
	header  exportRecord
	refs    []messageRef
	byID    map[string]*message
	damaged int
}

func openExport(path string) (*export, error) {
	e := &export{byID: map[string]*message{}}
	add := func(_ *struct{}, record lazyjson.Value, _ *source.Builder) bool { return e.add(record) }
	_, err := source.ScanLines(source.Log{Path: path}, source.Cursor{}, add, func(segment source.Segment) bool {
		e.damaged += segment.Damaged
		return true
	})
	if err == nil && e.header.Session == nil {
		err = fmt.Errorf("reading %s: %w", path, source.ErrUnknownLayout)
	}
	return e, err
}

func (e *export) add(record lazyjson.Value) (known bool) {
	if record.Get("opencodeSession").Exists() {
		return json.Unmarshal(record.Raw(), &e.header) == nil
	}
	id, data := record.Get("message").String(), bytes.Clone(record.Get("data").Raw())
	if id == "" {
		return false
	}
	if e.byID[id] == nil {
		e.byID[id] = &message{id: id, info: []byte("{}")}
		e.refs = append(e.refs, messageRef{id: id, stamp: int64(crc32.ChecksumIEEE(data))})
	}
	if m := e.byID[id]; record.Get("part").Exists() {
		m.parts = append(m.parts, part{record.Get("part").String(), data})
	} else {
		m.info = data
	}
	return true
}

func (e *export) log(path string) source.Log {
	log, _ := source.Stat(source.Log{Path: path, Session: cmp.Or(e.header.Root, e.header.Session.ID)})
	if log.Session != e.header.Session.ID {
		log.Thread = e.header.Session.ID
	}
	return log
}

func (e *export) session(string) (session, error)       { return *e.header.Session, nil }
func (e *export) messages(string) ([]messageRef, error) { return e.refs, nil }
func (e *export) load(ref messageRef) (message, error)  { return *e.byID[ref.id], nil }
func (e *export) Close() error                          { return nil }
