package opencode

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// isNew reports whether a response is OpenCode 2's, which names its model in an object.
func isNew(info lazyjson.Value) bool { return info.Get("model", "id").Exists() }

// withNewMessages adds a session's messages in OpenCode 2's tables to those in the
// old ones. Of a message that is in both, the original says more than the copy.
func (d *database) withNewMessages(old []messageRef, sessionID string) ([]messageRef, error) {
	copied := map[string]bool{}
	for _, ref := range old {
		copied[ref.id] = true
	}
	refs, settled := old, len(old)
	var ref messageRef
	var move []byte
	err := d.query(`SELECT id, time_updated, time_created, type, iif(type = 'location-switched', data, NULL)
		FROM session_message WHERE session_id = ? ORDER BY seq`, sessionID, func() {
		for ; move != nil && settled < len(refs); settled++ {
			refs[settled].dir = lazyjson.Parse(move).Get("previous", "location", "directory").String()
		}
		if !copied[ref.id] {
			refs = append(refs, ref)
		}
	}, &ref.id, &ref.stamp, &ref.created, &ref.kind, &move)
	if len(old) > 0 { // the two versions may have taken turns
		slices.SortStableFunc(refs, func(a, b messageRef) int { return cmp.Compare(a.created, b.created) })
	}
	return refs, err
}

// loadNew gives a message of OpenCode 2 the older shape: a role, and parts of its own.
func (d *database) loadNew(ref messageRef) (message, error) {
	loaded := message{id: ref.id}
	if err := d.query(`SELECT data FROM session_message WHERE id = ?`, ref.id, func() {}, &loaded.info); err != nil {
		return loaded, err
	}
	row := lazyjson.Parse(loaded.info)
	if !row.IsObject() {
		return loaded, nil // it counts as damaged
	}
	add := func(data []byte) {
		loaded.parts = append(loaded.parts, part{fmt.Sprintf("%s.%03d", ref.id, len(loaded.parts)), bytes.Clone(data)})
	}
	info := fmt.Appendf(nil, `{"role":%s`, quoted(ref.kind))
	if ref.dir != "" {
		info = fmt.Appendf(info, `,"path":{"cwd":%s}`, quoted(ref.dir))
	}
	for key, value := range row.Fields() {
		switch {
		case key == "content" && value.IsArray():
			for item := range value.Items() {
				add(item.Raw())
			}
		case key == "text":
			add(fmt.Appendf(nil, `{"type":"text","text":%s}`, value.Raw()))
		default:
			info = fmt.Appendf(info, `,%s:%s`, quoted(key), value.Raw())
		}
	}
	loaded.info = slices.Concat(info, []byte("}"))
	if len(loaded.parts) > 0 || !d.tables["session_part"] {
		return loaded, nil
	}
	// Until a response is finished, its content is in a table of its own.
	var data []byte
	err := d.query(`SELECT data FROM session_part WHERE message_id = ? ORDER BY ordinal`, ref.id, func() { add(data) }, &data)
	return loaded, err
}

func quoted(text string) []byte {
	data, _ := json.Marshal(text) // a string always can be
	return data
}
