package gemini

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/git-ctx/ctx/internal/agent/lazyjson"
	"github.com/git-ctx/ctx/internal/agent/source"
)

// maxDocument is the most that is read of a log that is one JSON document.
const maxDocument = 256 << 20

// A header is what both kinds of log start with.
type header struct {
	session  string // empty if the file is not a log
	subagent bool
}

func readHeader(path string) header {
	head, _ := readUpTo(path, 1<<10) // Scan reports a log that cannot be read
	// Unlike lazyjson, gjson reads a document that was cut short.
	fields := gjson.GetManyBytes(head, "sessionId", "projectHash", "kind")
	if !fields[1].Exists() {
		return header{}
	}
	return header{session: fields[0].Str, subagent: fields[2].Str == "subagent"}
}

func readUpTo(path string, limit int64) ([]byte, error) {
	file, err := source.OpenFile(path)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(file, limit))
	return bytes.TrimPrefix(data, []byte("\ufeff")), errors.Join(err, file.Close())
}

func isDocument(path string) bool {
	return strings.HasSuffix(strings.TrimSuffix(path, source.Compressed), ".json")
}

// scanDocument reads a log that is written anew at each change, and so is one
// segment that stays open.
func scanDocument(log source.Log, dir string, from source.Cursor, yield func(source.Segment) bool) (source.Cursor, error) {
	if from != (source.Cursor{}) {
		return from, fmt.Errorf("reading %s: %w", log.Path, source.ErrReplaced)
	}
	data, err := readUpTo(log.Path, maxDocument)
	if err != nil {
		return from, err
	}
	messages := gjson.GetBytes(data, "messages")
	if !messages.IsArray() {
		return from, fmt.Errorf("reading %s: %w", log.Path, source.ErrUnknownLayout)
	}
	d := decoder{state: &state{}, b: source.NewBuilder(log), dir: dir}
	d.b.Dir, d.b.Title = dir, gjson.GetBytes(data, "summary").Str
	segment := source.Segment{End: source.Cursor{Offset: int64(len(data))}, Open: true}
	for i, message := range messages.Array() {
		if d.b.StartRecord(int64(i)); !d.message(lazyjson.Parse([]byte(message.Raw))) {
			segment.Damaged++
		}
	}
	segment.Session = d.b.Session()
	yield(segment)
	return from, nil
}
