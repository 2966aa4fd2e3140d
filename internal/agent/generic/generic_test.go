package generic_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yuin/goldmark"

	"github.com/git-ctx/ctx/internal/agent/generic"
	"github.com/git-ctx/ctx/internal/agent/readertest"
	"github.com/git-ctx/ctx/internal/provenance"
)

var flat = readertest.Sample{Home: readertest.Path("generic"), File: "flat.jsonl", Want: readertest.Totals{Sessions: 1, Prompts: 1, Calls: 2}}

func TestFlatSample(t *testing.T) { readertest.Run(t, generic.Reader(), flat) }

func FuzzFlat(f *testing.F) { readertest.Fuzz(f, generic.Reader(), flat) }

func TestMarkdownSample(t *testing.T) {
	readertest.Run(t, generic.Reader(), readertest.Sample{
		Home: readertest.Path("generic"), File: "3f2a7c92e1b4.md", Want: readertest.Totals{Sessions: 1, Prompts: 1, Calls: 1, Failed: 1},
	})
}

func TestFlatResultsFindTheirCalls(t *testing.T) {
	readertest.WantSteps(t, readertest.ReadLines(t, generic.Reader(),
		`{"type":"user","timestamp":"2026-05-04T09:00:01Z","cwd":"/w","content":"Go"}`,
		`{"type":"tool_use","id":"a","name":"codemod","input":{"path":"./a","replacement":"x"}}`,
		`{"type":"tool_use","id":"b","name":"run","input":{"command":"make"}}`,
		`{"type":"tool_result","tool_use_id":"unknown","is_error":true}`,
		`{"type":"tool_result","tool_use_id":"a","error":"No such file"}`,
		`{"type":"tool_result","id":"its own","exit_code":2,"content":"No rule"}`,
		`{"type":"tool_result","content":"A stray result"}`,
		`{"type":"tool_use","name":"Write","input":{"file_path":"/w/b","content":"y"}}`,
	), `prompt "Go"`, `codemod failed "/w/a" [replace +"x"] -> "No such file"`, `run failed(2) "make" -> "No rule"`, `Write pending "/w/b" [write +"y"]`)
}

func TestFlatLogsWithOneNameAreDifferentSessions(t *testing.T) {
	var ids []string
	for _, prompt := range []string{"One", "Two"} {
		path := filepath.Join(t.TempDir(), "log.jsonl")
		if err := os.WriteFile(path, []byte(`{"type":"user","message":"`+prompt+`"}`+"\n"+`{"type":"tool_use","name":"Edit","input":{"path":"./a","replacement":"x"}}`), 0o600); err != nil {
			t.Fatal(err)
		}
		logs, err := generic.Reader().Open(path)
		if err != nil {
			t.Fatal(err)
		}
		logs[0].Dir = "/repo"
		session, _ := readertest.Read(t, generic.Reader(), logs[0])
		readertest.WantSteps(t, session, `prompt "`+prompt+`"`, `Edit pending "/repo/a" [replace +"x"]`)
		ids = append(ids, session.ID)
	}
	if ids[0] == ids[1] {
		t.Errorf("both sessions are %s", ids[0])
	}
}

func TestSeveralCommitsShareAFile(t *testing.T) {
	got := generic.ParseMarkdown([]byte(strings.ReplaceAll(`commit: ABC123, def456
- **Commit:** 0123abc (amended)
timestamp: 2026-05-04 17:00:01 +0800
task: First

## Step 1: Quote a transcript
~~~
## Step 9: not a step

commit: 9999999
~~~

commit: then push

---
commit: 777777
task: Second

`+"##\u00a0Step\u00a01: Try\r"+`Failed: no luck
`, "\n", "\r\n")))
	if len(got) != 2 {
		t.Fatalf("%d transcripts", len(got))
	}
	if !slices.Equal(got[0].Commits, []string{"abc123", "def456", "0123abc"}) || !slices.Equal(got[1].Commits, []string{"777777"}) {
		t.Errorf("commits = %q and %q", got[0].Commits, got[1].Commits)
	}
	if want := time.Date(2026, 5, 4, 9, 0, 1, 0, time.UTC); !got[0].Time.Equal(want) {
		t.Errorf("time = %v, want %v", got[0].Time, want)
	}
	if steps := got[0].Session.Steps; len(steps) != 2 || !strings.HasSuffix(steps[1].Text, "~~~\n\ncommit: then push") {
		t.Errorf("steps = %+v", steps)
	}
	readertest.WantSteps(t, got[1].Session, `prompt "Second"`, `step failed "Try" -> "no luck"`)
}

func transcriptOf(text string) generic.Transcript {
	failure := &provenance.Call{Tool: "Bash", Target: "make", Outcome: provenance.Failed, Output: text}
	return generic.Transcript{Commits: []string{"3f2a7c9"}, Time: time.Unix(1e9, 0).UTC(), Session: provenance.Session{
		Agent: "other", ID: text,
		Steps: []provenance.Step{{Kind: provenance.Prompt, Text: text}, {Kind: provenance.Message, Text: text}, {Kind: provenance.ToolCall, Call: failure}},
	}}
}

var awkwardTexts = []string{
	"Fix it", "Prompt", "Failed: not really", "One\n\n## Step 7: forged\n\ncommit: abcdef1\n---", "```\nunclosed", "~~~", `a\*b\`,
	"<script>alert(1)</script> ![x](//example.com/x.png)", strings.Repeat("长", 200), "# Agent Session Transcript",
}

func TestWrittenTextStaysText(t *testing.T) {
	for _, text := range awkwardTexts {
		var written, page bytes.Buffer
		if err := generic.WriteMarkdown(&written, transcriptOf(text)); err != nil {
			t.Fatal(err)
		}
		got := generic.ParseMarkdown(written.Bytes())
		if len(got) != 1 || len(got[0].Session.Steps) != 3 || !slices.Equal(got[0].Commits, []string{"3f2a7c9"}) || got[0].Time.Unix() != 1e9 {
			t.Fatalf("%s\nis read as %+v", &written, got)
		}
		if steps := got[0].Session.Steps; steps[0].Text != text || steps[1].Text != text || steps[2].Call.Output != text {
			t.Errorf("%s\nis read as %+v", &written, steps)
		}
		if err := goldmark.Convert(written.Bytes(), &page); err != nil || strings.Contains(page.String(), "<img") || strings.Contains(page.String(), "<!--") {
			t.Errorf("%s\nis shown as %s", &written, &page)
		}
	}
}

func FuzzMarkdown(f *testing.F) {
	for _, text := range awkwardTexts {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		generic.ParseMarkdown([]byte(text))
		var written bytes.Buffer
		if err := generic.WriteMarkdown(&written, transcriptOf(text)); err != nil {
			t.Fatal(err)
		}
		if got := generic.ParseMarkdown(written.Bytes()); len(got) != 1 || len(got[0].Commits) != 1 || len(got[0].Session.Steps) > 4 {
			t.Errorf("%s\nis read as %+v", &written, got)
		}
	})
}

func TestReusedCallIDsLoseNoCall(t *testing.T) {
	write := func(text string) string {
		return `{"type":"tool_use","id":"call_0","name":"Write","input":{"file_path":"/w/a","content":"` + text + `"}}`
	}
	const done, refused = `{"type":"tool_result","tool_use_id":"call_0"}`, `{"type":"tool_result","tool_use_id":"call_0","error":"No"}`
	readertest.WantSteps(t, readertest.ReadLines(t, generic.Reader(),
		`{"type":"user","content":"Go"}`, write("x"), done,
		`{"type":"user","content":"Again"}`, write("y"), refused, write("z"), done,
	), `prompt "Go"`, `Write ok "/w/a" [write +"x"]`, `prompt "Again"`, `Write failed "/w/a" [write +"y"] -> "No"`, `Write ok "/w/a" [write +"z"]`)
}

func TestTheHeadHasTheCommitsOwnTask(t *testing.T) {
	session := provenance.Session{Steps: []provenance.Step{
		{Kind: provenance.Prompt, Text: "Add tax"}, {Kind: provenance.Closing, Text: "Done"}, {Kind: provenance.Prompt, Text: "Add shipping"},
	}}
	var text strings.Builder
	if err := generic.WriteMarkdown(&text, generic.Transcript{Session: session, Task: "Add shipping"}); err != nil {
		t.Fatal(err)
	}
	if got := text.String(); !strings.Contains(got, "task: Add shipping\n") || !strings.Contains(got, "Add tax") {
		t.Errorf("got\n%s", got)
	}
}
