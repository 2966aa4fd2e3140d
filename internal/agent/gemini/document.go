package gemini

import (
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// maxHeld is the size of the steps that are sure to be kept of a log that is one JSON
// document. The latest are kept, since commits are about them.
const maxHeld = 24 << 20

// readDocument reads a log that is written anew at each change.
func readDocument(log source.Log) (source.Segment, error) {
	d := newDecoder(source.NewBuilder(log))
	d.b.Dir = d.dir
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
		return segment, err
	}
	if !gjson.GetBytes(splitter.outline, "messages").IsArray() {
		return segment, fmt.Errorf("reading %s: %w", log.Path, source.ErrUnknownLayout)
	}
	d.b.Title = gjson.GetBytes(splitter.outline, "summary").Str
	if segment.End.Offset, segment.Session = size, d.b.Session(); len(earlier.Steps) > 0 {
		segment.Session = provenance.Merge(earlier, segment.Session)
	}
	return segment, nil
}
