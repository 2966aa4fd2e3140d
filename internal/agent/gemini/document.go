package gemini

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// maxHeld is the size of the steps that are sure to be kept of a log that is one JSON
// document. The latest are kept, since commits are about them.
const maxHeld = 24 << 20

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
	return data, errors.Join(err, file.Close())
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
	d := decoder{state: &state{}, b: source.NewBuilder(log), dir: dir}
	d.b.Dir = dir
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
		return from, err
	}
	if !gjson.GetBytes(splitter.outline, "messages").IsArray() {
		return from, fmt.Errorf("reading %s: %w", log.Path, source.ErrUnknownLayout)
	}
	d.b.Title = gjson.GetBytes(splitter.outline, "summary").Str
	if segment.End.Offset, segment.Session = size, d.b.Session(); len(earlier.Steps) > 0 {
		segment.Session = provenance.Merge(earlier, segment.Session)
	}
	yield(segment)
	return from, nil
}
