package source

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

type toy struct {
	Records int
	b       *Builder
}

var scanToy = Lines(func(b *Builder) toy { return toy{b: b} })

// Decode reads records with one field: a prompt, something said, a call's
// id or the id of a call's result.
func (s *toy) Decode(record lazyjson.Value) bool {
	b := s.b
	s.Records++
	b.Title = fmt.Sprint(s.Records)
	b.Say(provenance.Prompt, "", record.Get("prompt").String())
	b.Say(provenance.Message, "", record.Get("say").String())
	if id := record.Get("call"); id.Exists() {
		b.Call(id.String(), "", provenance.Call{Target: record.Get("target").String()})
	}
	b.Finish(record.Get("result").String(), Result{})
	return true
}

func toyLog(t *testing.T, lines ...string) Log {
	t.Helper()
	log := Log{Path: filepath.Join(t.TempDir(), "log.jsonl")}
	if err := os.WriteFile(log.Path, []byte(strings.Join(lines, "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	return log
}

func segmentsOf(t *testing.T, log Log, from Cursor) (segments []Segment) {
	t.Helper()
	if _, err := scanToy(log, from, func(s Segment) bool { segments = append(segments, s); return true }); err != nil {
		t.Fatal(err)
	}
	return segments
}

// shape has a letter for each step, and a bar between segments: P for a prompt,
// m for a message, c for a finished call and ? for a pending one.
func shape(segments []Segment) string {
	var parts []string
	for _, segment := range segments {
		var letters strings.Builder
		for _, step := range segment.Session.Steps {
			switch {
			case step.Kind == provenance.Prompt:
				letters.WriteByte('P')
			case step.Call == nil:
				letters.WriteByte('m')
			case step.Call.Outcome == provenance.Pending:
				letters.WriteByte('?')
			default:
				letters.WriteByte('c')
			}
		}
		parts = append(parts, letters.String())
	}
	return strings.Join(parts, "|")
}

func TestWhereSegmentsEnd(t *testing.T) {
	const prompt, say, call, result = `{"prompt":"p"}`, `{"say":"s"}`, `{"call":"1"}`, `{"result":"1"}`
	long := func(field string, size int) string { return `{"` + field + `":"` + strings.Repeat("x", size) + `"}` }
	noise, hugeCall := long("noise", segmentSize), `{"call":"1",`+long("target", 8<<20)[1:]
	for want, lines := range map[string][]string{
		"Pm|PPm":    {prompt, say, prompt, prompt, say},
		"Pm||m":     {prompt, noise, say, noise, say},
		"Pc|m":      {prompt, call, noise, noise, result, say},
		"PcPm":      {prompt, call, prompt, result, say},
		"P?Pm|Pm":   {prompt, call, prompt, say, prompt, say},
		"P?m|m":     {prompt, call, long("say", patienceSize), say},
		"Pcm|m":     {prompt, hugeCall, say, result, say},
		"Pmm|PmPmm": {prompt, say, say, prompt, say + prompt + say, say},
	} {
		if got := shape(segmentsOf(t, toyLog(t, lines...), Cursor{})); got != want {
			t.Errorf("segments = %s, want %s", got, want)
		}
	}
}

func TestSegmentsEndThoughNoCallIsAnswered(t *testing.T) {
	var lines []string
	for i := range 20 {
		lines = append(lines, fmt.Sprintf(`{"call":"%d","target":"%s"}`, i, strings.Repeat("x", 1<<20)))
	}
	if got := shape(segmentsOf(t, toyLog(t, lines...), Cursor{})); got != strings.Repeat("?", 16)+"|????" {
		t.Errorf("segments = %s", got)
	}
}

func TestReadingOnDeepInALog(t *testing.T) {
	log := toyLog(t, slices.Repeat([]string{`{"say":"` + strings.Repeat("x", 999) + `"}`}, 500)...)
	whole := segmentsOf(t, log, Cursor{})
	last := whole[len(whole)-1]
	again := segmentsOf(t, log, last.Start)
	steps := again[0].Session.Steps
	if len(again) != 1 || again[0].End != last.End || again[0].Session.Title != "500" || steps[len(steps)-1].ID != "line-500" {
		t.Errorf("read on: %d segments, title %q, last step %s", len(again), again[0].Session.Title, steps[len(steps)-1].ID)
	}
	for _, from := range []Cursor{{Offset: -1}, {Offset: 1 << 62}, {Offset: last.Start.Offset}, {Offset: last.Start.Offset, Digest: last.Start.Digest, State: "{"}} {
		if _, err := scanToy(log, from, func(Segment) bool { return true }); !errors.Is(err, ErrReplaced) {
			t.Errorf("the cursor %+v gives error %v", from, err)
		}
	}
}

func TestOnlyTheDamagedRecordIsLost(t *testing.T) {
	const say, nested = `{"say":"a \"}\" \\"}`, `{"list":[{"say":"nested"},{"say":"nested"}]}`
	lines := []string{
		`{"say":"` + strings.Repeat("x", MaxRecord+readSize) + `"}`,
		strings.Repeat("\x00", MaxRecord+readSize) + say,
	}
	for cut := 1; cut < len(nested); cut++ {
		lines = append(lines, say+nested[:cut]+say)
	}
	var damaged, said int
	for _, segment := range segmentsOf(t, toyLog(t, append(lines, nested[:len(nested)-2])...), Cursor{}) {
		damaged += segment.Damaged
		for _, step := range segment.Session.Steps {
			if said++; step.Text != `a "}" \` {
				t.Errorf("step %s is %.20q", step.ID, step.Text)
			}
		}
	}
	if damaged != len(lines) || said != 2*len(lines)-3 {
		t.Errorf("%d damaged records and %d steps in %d lines", damaged, said, len(lines))
	}
}

func TestARecordsTitleGoesWithItsPrompt(t *testing.T) {
	segments := segmentsOf(t, toyLog(t, `{"say":"s"}`, `{"prompt":"p"}`), Cursor{})
	if len(segments) != 2 || segments[0].Session.Title != "1" || segments[1].Session.Title != "2" {
		t.Errorf("segments = %+v", segments)
	}
}

func TestALogInUTF16IsRefusedByName(t *testing.T) {
	log := toyLog(t, "\xff\xfe{\x00}\x00\n\x00")
	if _, err := scanToy(log, Cursor{}, nil); !errors.Is(err, ErrUnknownLayout) || !strings.Contains(err.Error(), log.Path) {
		t.Errorf("error = %v", err)
	}
}

func TestAFolderIsNoLog(t *testing.T) {
	dir := t.TempDir()
	if _, err := scanToy(Log{Path: dir}, Cursor{}, nil); err == nil || !strings.Contains(err.Error(), "not a regular file") {
		t.Errorf("error = %v", err)
	}
}
