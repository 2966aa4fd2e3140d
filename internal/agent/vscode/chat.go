package vscode

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// maxDocument is the size of the largest chat that is read if it is saved whole.
const maxDocument = 128 << 20

// The kinds of change in a log.
const (
	changeAll = iota
	changeSet
	changePush
	changeDelete
)

// A chat is the object that a log describes, as far as it is of use.
type chat struct {
	id, title string
	live      []*request // those that the chat has now
	all       []*request // with those that were taken back
	byID      map[string]*request
	exported  []*event // in place of all the above

	size    int64
	damaged int
}

// A request is a prompt and all that came of it, in JSON.
type request struct {
	follows string
	fields  map[string][]byte
	parts   [][]byte // of the response
}

func (r *request) get(field string) lazyjson.Value { return lazyjson.Parse(r.fields[field]) }

func readChat(log source.Log) (c *chat, err error) {
	c = &chat{byID: map[string]*request{}}
	if source.HasExtension(log.Path, ".json") {
		var text []byte
		text, err = source.ReadFile(log.Path, maxDocument)
		if c.size = int64(len(text)); err == nil && c.size > 0 && !c.apply(lazyjson.Parse(text)) {
			err = fmt.Errorf("reading %s: %w", log.Path, source.ErrUnknownLayout)
		}
	} else {
		c.size, c.damaged, err = source.EachRecord(log.Path, c.apply)
	}
	if log.Size == 0 && errors.Is(err, fs.ErrNotExist) {
		return c, nil // VS Code has yet to save it
	}
	return c, err
}

// apply takes a change, a whole chat or an exported event.
func (c *chat) apply(record lazyjson.Value) (known bool) {
	kind, value := record.Get("kind"), record.Get("v")
	switch {
	case record.Get("type").Is(eventChat) || len(c.exported) > 0:
		e := &event{}
		if known = json.Unmarshal(record.Raw(), e) == nil; known {
			c.exported = append(c.exported, e)
		}
		return known
	case !kind.Exists():
		return c.replace(record)
	case kind.Int() == changeAll:
		return c.replace(value)
	case !record.Get("k").IsArray():
		return false
	}
	path, from := slices.Collect(record.Get("k").Items()), record.Get("i")
	if kind.Int() == changeSet {
		from = lazyjson.Parse([]byte("0"))
	}
	switch {
	case len(path) == 1 && path[0].Is("customTitle"):
		c.title = value.String()
	case len(path) == 1 && path[0].Is("requests"):
		c.live = cut(c.live, from)
		c.push(value)
	case len(path) > 2 && path[0].Is("requests") && within(path[1], c.live):
		c.live[path[1].Int()].change(path[2:], value, from)
	}
	return true
}

func (c *chat) replace(whole lazyjson.Value) (known bool) {
	if known = whole.Get("requests").IsArray(); known {
		c.id, c.title, c.live = whole.Get("sessionId").String(), whole.Any("customTitle", "computedTitle").String(), nil
		c.push(whole.Get("requests"))
	}
	return known
}

func (c *chat) push(requests lazyjson.Value) {
	for logged := range requests.Items() {
		id := cmp.Or(logged.Get("requestId").String(), fmt.Sprint("request-", len(c.all)+1))
		r := c.byID[id]
		if r == nil {
			r = &request{}
			c.byID[id], c.all = r, append(c.all, r)
		}
		*r = request{follows: "start", fields: map[string][]byte{}}
		if len(c.live) > 0 {
			r.follows = c.live[len(c.live)-1].get("requestId").String()
		}
		for field, value := range logged.Fields() {
			r.set(field, value)
		}
		r.fields["requestId"], _ = json.Marshal(id) // a string never fails
		c.live = append(c.live, r)
	}
}

func (r *request) change(path []lazyjson.Value, value, from lazyjson.Value) {
	switch isResponse := path[0].Is("response"); {
	case len(path) == 1 && isResponse:
		r.parts = cut(r.parts, from)
		r.set("response", value)
	case len(path) == 1:
		r.set(path[0].String(), value)
	case len(path) == 2 && isResponse && within(path[1], r.parts):
		r.parts[path[1].Int()] = bytes.Clone(value.Raw())
	}
}

func (r *request) set(field string, value lazyjson.Value) {
	switch field {
	case "response":
		for part := range value.Items() {
			r.parts = append(r.parts, bytes.Clone(part.Raw()))
		}
	case "message", "timestamp", "modelId", "modelState", "result", "promptTokens", "completionTokens",
		"editedFileEvents", "isSystemInitiated", "hiddenFromTranscript", "confirmation":
		r.fields[field] = bytes.Clone(value.Raw())
	}
}

func within[T any](index lazyjson.Value, list []T) bool {
	return index.Exists() && 0 <= index.Int() && index.Int() < int64(len(list))
}

// cut drops a list's items from an index on, if one is given.
func cut[T any](list []T, from lazyjson.Value) []T {
	if within(from, list) {
		return list[:from.Int()]
	}
	return list
}
