package readertest

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
)

// Fuzz checks that a reader keeps its promises whatever is in a log. The seeds
// are short stretches of the sample's logs in JSON Lines.
func Fuzz(f *testing.F, reader source.Reader, sample Sample) {
	const linesInSeed, maxSeeds = 8, 24
	_, logs := suite{reader, sample}.logs(f)
	logs = slices.DeleteFunc(logs, func(log source.Log) bool { return !strings.HasSuffix(log.Path, ".jsonl") })
	for _, log := range logs {
		data, err := os.ReadFile(log.Path)
		must(f, err)
		seeds := slices.Collect(slices.Chunk(slices.Collect(bytes.Lines(data)), linesInSeed))
		for _, lines := range seeds[:min(len(seeds), maxSeeds)] {
			f.Add(bytes.Join(lines, nil))
		}
	}
	f.Add([]byte("{\"type\":\x00\x00{}{\"a\":[\"\\ud800\"]}\r\n{"))
	f.Fuzz(func(t *testing.T, data []byte) {
		log := logs[0]
		write(t, log, data)
		if err := checkSegments(t, reader, log); err != nil && !errors.Is(err, source.ErrUnknownLayout) {
			t.Fatal(err)
		}
	})
}

// checkSegments checks that a log's segments are well formed, follow each other,
// and are the same when read alone. It returns the scan's error.
func checkSegments(t testing.TB, reader source.Reader, log source.Log) error {
	t.Helper()
	segments, next, err := scan(reader, log, source.Cursor{})
	if err != nil {
		return err
	}
	var at source.Cursor
	for i, segment := range segments {
		same(t, "a segment's start", at, segment.Start)
		if !segment.Open {
			at = segment.End
		} else if i < len(segments)-1 {
			t.Errorf("segment %d of %d is open", i+1, len(segments))
		}
		var again []source.Segment
		stopped, err := reader.Scan(log, segment.Start, func(segment source.Segment) bool {
			again = append(again, segment)
			return false
		})
		must(t, err)
		same(t, "a segment read alone", segments[i:i+1], again)
		same(t, "the cursor after one segment", at, stopped)
		checkSteps(t, segment)
	}
	same(t, "the cursor after the log", at, next)
	return nil
}

func checkSteps(t testing.TB, segment source.Segment) {
	t.Helper()
	const telling = 25 // shorter text could be in a cursor by chance
	seen := map[string]bool{}
	for _, step := range segment.Session.Steps {
		if step.ID == "" || seen[step.ID] {
			t.Errorf("the id %q is empty or repeated", step.ID)
		}
		seen[step.ID] = true
		if (step.Kind == provenance.ToolCall) != (step.Call != nil) || step.Call != nil && (step.Call.Outcome == "" || step.Call.Action == "") {
			t.Errorf("malformed step %+v", step)
		}
		if !utf8.ValidString(step.Text) || step.Call != nil && !utf8.ValidString(step.Call.Output) {
			t.Errorf("step %s is not UTF-8", step.ID)
		}
		if len(step.Text) >= telling && strings.Contains(step.Text, " ") && strings.Contains(segment.End.State, step.Text) {
			t.Errorf("a cursor holds the text %q", step.Text)
		}
	}
	if !slices.IsSortedFunc(segment.Session.Steps, provenance.CompareSteps) {
		t.Error("steps are out of order")
	}
}
