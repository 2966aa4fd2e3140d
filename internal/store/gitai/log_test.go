package gitai

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/testkit/seeded"
)

const sample = `a.go
  s_1::t_1 1-2, 4,0,9-3,x,-1,99999999999999999999
  s_1 5
  ai_agent 6
---
{"schema_version":"authorship/3.1.0","base_commit_sha":"c","prompts":{},"sessions":{"s_1":{"agent_id":{"tool":"amp","id":"x","model":"m"}}}}
`

func TestParseKeepsWhatMakesSense(t *testing.T) {
	untraced := provenance.Source{Origin: provenance.Agent, Agent: "amp", Session: "x", Model: "m", Evidence: Evidence}
	traced := untraced
	traced.Call = "t_1"
	want := Log{"c", []File{{"a.go", []Entry{
		{traced, []Range{{1, 2}, {4, 4}}}, {untraced, []Range{{5, 5}}}, {provenance.Source{Origin: provenance.Other}, []Range{{6, 6}}},
	}}}}
	for _, note := range []string{sample, "\ufeff" + sample, strings.ReplaceAll(sample, "\n", "\r\n"), "  s_1 1\n\n" + sample} {
		if diff := cmp.Diff(want, Parse([]byte(note))); diff != "" {
			t.Errorf("%q: %s", note, diff)
		}
	}
}

func TestParseFindsNothingInOtherText(t *testing.T) {
	for _, note := range []string{
		"", "a review comment", sample[:len(sample)-9], sample + "\n" + sample,
		strings.Replace(sample, "3.1.0", "4.0.0", 1), sample[strings.Index(sample, divider):],
	} {
		if log := Parse([]byte(note)); len(log.Files) > 0 {
			t.Errorf("%q: %v", note, log)
		}
	}
}

func TestEveryPathThatCanBeNamedReadsBack(t *testing.T) {
	entry := Entry{provenance.Source{Agent: "amp", Session: "x"}, []Range{{1, 1}}}
	for _, path := range []string{"a b", "  a", "a\t", "---", "汉字", `a\b`} {
		if log := Parse(Log{Files: []File{{path, []Entry{entry}}}}.Bytes()); !CanName(path) || len(log.Files) != 1 || log.Files[0].Path != path {
			t.Errorf("%q: %v", path, log)
		}
	}
	if CanName("a\nb") || CanName(`"a"`) {
		t.Error("the format has no escapes")
	}
}

func TestTheLastEntryWinsALine(t *testing.T) {
	seeded.Check(t, 300, func(t *rapid.T) {
		want := make([]*Entry, rapid.IntRange(0, 20).Draw(t, "lines"))
		file := File{Entries: make([]Entry, rapid.IntRange(0, 6).Draw(t, "entries"))}
		for e := range file.Entries {
			first := rapid.IntRange(1, 25).Draw(t, "first")
			last := rapid.IntRange(first, 25).Draw(t, "last")
			file.Entries[e].Ranges = []Range{{first, last}}
			for i := first - 1; i < min(last, len(want)); i++ {
				want[i] = &file.Entries[e]
			}
		}
		for i, owner := range file.owners(len(want)) {
			if owner != want[i] {
				t.Fatalf("line %d has the wrong entry", i+1)
			}
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample))
	f.Fuzz(func(t *testing.T, note []byte) {
		for _, file := range Parse(note).Files {
			for _, run := range file.claim(git.Object{Data: []byte("a\nb\nc\n")}).Runs {
				if run.Line < 1 || run.Line+len(run.Prints) > 4 {
					t.Errorf("a run outside the file: %v", run)
				}
			}
		}
	})
}
