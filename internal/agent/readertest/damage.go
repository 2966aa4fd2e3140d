package readertest

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/git-ctx/ctx/internal/agent/source"
)

// eachLineLog runs a test on each log in JSON Lines, and restores it afterwards.
func (s suite) eachLineLog(test func(t *testing.T, log source.Log, lines [][]byte)) func(*testing.T) {
	return func(t *testing.T) {
		_, logs := s.logs(t)
		for _, log := range logs {
			if strings.HasSuffix(log.Path, ".jsonl") {
				data, err := os.ReadFile(log.Path)
				must(t, err)
				test(t, log, slices.Collect(bytes.Lines(data)))
				write(t, log, data)
			}
		}
	}
}

func write(t testing.TB, log source.Log, pieces ...[]byte) {
	t.Helper()
	must(t, os.WriteFile(log.Path, bytes.Join(pieces, nil), 0o600))
}

// growing reads a log while it is written, always with half a line at its end.
func (s suite) growing(t *testing.T, log source.Log, lines [][]byte) {
	want, _ := Read(t, s.reader, log)
	var closed []source.Segment
	var cursor source.Cursor
	for i, line := range lines {
		write(t, log, bytes.Join(lines[:i], nil), line[:len(line)/2])
		segments, next, err := scan(s.reader, log, cursor)
		if _, damaged := merge(segments); err != nil && !errors.Is(err, source.ErrUnknownLayout) || damaged > 0 {
			t.Fatalf("halfway through line %d: %d damaged records, error %v", i+1, damaged, err)
		}
		cursor, closed = next, append(closed, slices.DeleteFunc(segments, func(s source.Segment) bool { return s.Open })...)
	}
	write(t, log, lines...)
	rest, _, err := scan(s.reader, log, cursor)
	must(t, err)
	got, _ := merge(append(closed, rest...))
	same(t, "the session read in instalments", want, got)
}

func (s suite) damaged(t *testing.T, log source.Log, lines [][]byte) {
	want, _ := Read(t, s.reader, log)
	whole, middle := string(bytes.Join(lines, nil)), len(lines)/2
	head, tail := string(bytes.Join(lines[:middle], nil)), string(bytes.Join(lines[middle:], nil))
	cut, hole := string(lines[middle][:len(lines[middle])/2]), strings.Repeat("\x00", 4096)
	for name, test := range map[string]struct {
		content string
		damaged int
	}{
		"a byte order mark":        {"\ufeff" + whole, 0},
		"CRLF":                     {strings.ReplaceAll(whole, "\n", "\r\n"), 0},
		"blank lines":              {head + "\n \n" + tail + "\n", 0},
		"no final newline":         {strings.TrimSpace(whole), 0},
		"records run together":     {strings.TrimSpace(head) + tail, 0},
		"a lone surrogate":         {head + `{"note":"\ud83d"}` + "\n" + tail, 0},
		"an 8 MB line":             {head + `{"note":"` + strings.Repeat("x", 8<<20) + "\"}\n" + tail, 0},
		"a cut record":             {head + cut + "\n" + tail, 1},
		"a record after a cut one": {head + cut + tail, 1},
		"NUL bytes":                {head + hole + tail, 1},
		"a cut record, then NULs":  {head + cut + hole + tail, 1},
		"endless nesting":          {head + `{"a":` + strings.Repeat("[", 1<<20) + "\n" + tail, 1},
		"text":                     {head + "Segmentation fault\n" + tail, 1},
	} {
		write(t, log, []byte(test.content))
		got, damaged := Read(t, s.reader, log)
		same(t, "damaged records with "+name, test.damaged, damaged)
		same(t, "steps with "+name, outlines(want), outlines(got))
		same(t, "responses with "+name, len(want.Usage), len(got.Usage))
	}
}

func (s suite) replaced(t *testing.T, log source.Log, lines [][]byte) {
	segments, _, err := scan(s.reader, log, source.Cursor{})
	must(t, err)
	end, whole := segments[len(segments)-1].End, bytes.Join(lines, nil)
	for name, content := range map[string][]byte{
		"emptied":            nil,
		"truncated":          whole[:len(whole)/2],
		"rewritten":          bytes.ToUpper(whole),
		"given another head": slices.Concat([]byte(" "), whole[1:]),
	} {
		write(t, log, content)
		if _, _, err := scan(s.reader, log, end); !errors.Is(err, source.ErrReplaced) {
			t.Errorf("a log that was %s gives error %v", name, err)
		}
	}
}

func (s suite) compressed(t *testing.T, log source.Log, lines [][]byte) {
	want, _ := Read(t, s.reader, log)
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	must(t, err)
	log.Path += source.Compressed
	write(t, log, encoder.EncodeAll(bytes.Join(lines, nil), nil))
	got, _ := Read(t, s.reader, log)
	same(t, "the compressed session", want, got)
	must(t, checkSegments(t, s.reader, log))
	must(t, os.Remove(log.Path))
}

func (s suite) unknownLayout(t *testing.T, log source.Log, _ [][]byte) {
	for _, line := range []string{`{"schema":9,"event":{"text":"hello"}}`, "plain text"} {
		write(t, log, bytes.Repeat([]byte(line+"\n"), 3))
		_, _, err := scan(s.reader, log, source.Cursor{})
		if !errors.Is(err, source.ErrUnknownLayout) || !strings.Contains(err.Error(), log.Path) {
			t.Errorf("a log of %s gives error %v", line, err)
		}
	}
}
