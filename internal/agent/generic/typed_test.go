package generic_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/git-ctx/ctx/internal/agent/generic"
	"github.com/git-ctx/ctx/internal/agent/readertest"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/plaintext"
)

const steps = `# Agent Session Transcript
commit: 3f2a7c92
timestamp: 2026-05-04T09:00:00Z
task: Fix the KeyError: price 处理空购物车
agent: codemod

## Step 1: Default it
Failed: no luck

## Step 2: Return early
It passes.
`

func saved(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(t *testing.T, name, content string) provenance.Session {
	t.Helper()
	logs, err := generic.Reader().Open(saved(t, name, content))
	if len(logs) != 1 {
		t.Fatalf("%d logs, error %v", len(logs), err)
	}
	session, damaged := readertest.Read(t, generic.Reader(), logs[0])
	if damaged > 0 {
		t.Errorf("%d damaged records", damaged)
	}
	return session
}

func inUTF16(t *testing.T, text string) string {
	t.Helper()
	encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestMarkdownAsPeopleTypeIt(t *testing.T) {
	want := []string{`prompt "Fix the KeyError: price 处理空购物车"`, `step failed "Default it" -> "no luck"`, `message "Return early\nIt passes."`}
	for name, changes := range map[string][]string{
		"top level":           {"## Step", "# Step"},
		"mixed levels":        {"## Step 1", "#### Step 1", "## Step 2", "  ### STEP 2"},
		"closed and bold":     {"## Step 1: Default it", "## **Step 1:** Default it ##", "Step 2:", "step 2 —"},
		"unnumbered":          {"Step 1: ", "", "Step 2: ", ""},
		"full width":          {"commit: ", "commit：", "timestamp: ", "timestamp：", "task: ", "task：\u3000", "agent: ", "agent：", " 1: ", " １：", "Failed: ", "Failed："},
		"wrapped task":        {"the KeyError", "the\nKeyError", "空购物车", "空\n  购物车"},
		"task on a next line": {"task: ", "Task:\n\n"},
		"front matter":        {"# Agent Session Transcript", "---", "3f2a7c92", `"3f2a7c92"`, "task: ", "task: >\n  ", "agent: codemod", "---\n# Agent Session Transcript"},
		"capitals":            {"Failed:", "FAILED:"},
		"bold failure":        {"Failed:", "- **failed:**"},
		"time to the minute":  {"T09:00:00Z", " 09:00"},
	} {
		t.Run(name, func(t *testing.T) {
			got := generic.ParseMarkdown([]byte(strings.NewReplacer(changes...).Replace(steps)))
			if len(got) != 1 || !slices.Equal(got[0].Commits, []string{"3f2a7c92"}) || got[0].Time.Hour() != 9 {
				t.Fatalf("got %+v", got)
			}
			readertest.WantSteps(t, got[0].Session, want...)
		})
	}
	readertest.WantSteps(t, read(t, "marked.md", "\ufeff"+strings.TrimPrefix(steps, "# Agent Session Transcript\n")), want...)
	readertest.WantSteps(t, read(t, "wide.md", inUTF16(t, steps)), want...)
}

func TestATranscriptWithNoStepsEndsAtTheNext(t *testing.T) {
	got := generic.ParseMarkdown([]byte("commit: abcd\ntask: First\n" + steps))
	if len(got) != 2 || len(got[1].Session.Steps) != 3 {
		t.Fatalf("got %+v", got)
	}
	readertest.WantSteps(t, got[0].Session, `prompt "First"`)
}

func TestProseWithNoHeadingIsAStep(t *testing.T) {
	readertest.WantSteps(t, read(t, "a.md", "commit: 3f2a7c92\ntask: Fix it\n\nI returned early.\n"), `prompt "Fix it"`, `message "I returned early."`)
}

func TestOtherEncodingsAreRefusedByName(t *testing.T) {
	const first = `{"type":"user","message":"Go"}` + "\n"
	for name, test := range map[string]struct{ content, line string }{
		"gbk.md":      {strings.Replace(steps, "处理空购物车", "\xb4\xa6\xc0\xed", 1), "line 4 "},
		"latin.jsonl": {first + "{\"type\":\"assistant\",\"content\":\"caf\xe9\"}\n", "line 2 "},
		"wide.jsonl":  {inUTF16(t, first), "line 1 "},
	} {
		logs, err := generic.Reader().Open(saved(t, name, test.content))
		if logs != nil || !errors.Is(err, plaintext.ErrNotUTF8) || !strings.Contains(err.Error(), name+": "+test.line) {
			t.Errorf("%s: %d logs, error %v", name, len(logs), err)
		}
	}
}

func TestFlatRecordsMaySpanLines(t *testing.T) {
	records := []string{
		`{"type":"user","message":"Go, {now}"}`,
		`{"type":"tool_use","name":"Write","input":{"file_path":"/w/a","content":"x"}}`,
		`{"type":"tool_result","error":{"message":"Denied"}}`,
	}
	pretty := strings.NewReplacer(`{"`, "{\r\n  \"", `","`, "\",\r\n  \"", `"}}`, "\"\r\n  }\r\n}", `"}`, "\"\r\n}").Replace
	for name, content := range map[string]string{
		"pretty":          pretty(strings.Join(records, "\n")),
		"mixed":           records[0] + "\n" + pretty(records[1]) + "\n" + records[2] + "\n",
		"wrapped":         strings.ReplaceAll(strings.Join(records, "\n"), `","`, "\",\n\""),
		"array":           "[" + strings.Join(records, ", ") + "]\n",
		"array of lines":  "[\n" + strings.Join(records, ",\n") + "\n]\n",
		"pretty array":    "[\n" + pretty(strings.Join(records, ",\n")) + "\n]\n",
		"cuddled array":   "\ufeff[" + pretty(strings.Join(records, ", ")) + "]",
		"past the buffer": pretty(strings.Join(records, "\n")) + "\n" + strings.Repeat("{\n\"note\": \""+strings.Repeat("x", 200_000)+"\"\n}\n", 60),
	} {
		t.Run(name, func(t *testing.T) {
			readertest.WantSteps(t, read(t, "log.json", content), `prompt "Go, {now}"`, `Write failed "/w/a" [write +"x"] -> "Denied"`)
		})
	}
}

func TestFlatOutcomesAsScriptsWriteThem(t *testing.T) {
	for want, fields := range map[provenance.Outcome][]string{
		provenance.Failed: {
			`"exit_code":"1"`, `"exit_code":" -1\n"`, `"exit_code":"SIGKILL"`, `"exitCode":2`, `"is_error":"true"`, `"is_error":"True"`, `"is_error":1`,
			`"isError":"yes"`, `"error":1`, `"error":["full"]`, `"status":"FAILED"`, `"status":"declined"`, `"status":1`, `"success":false`, `"ok":"0"`,
		},
		provenance.Succeeded: {
			`"exit_code":"0"`, `"exit_code":null`, `"is_error":"false"`, `"is_error":0`, `"error":""`, `"error":null`, `"error":"None"`,
			`"status":"ok"`, `"status":200`, `"success":"true"`, `"success":null`,
		},
	} {
		for _, field := range fields {
			session := readertest.ReadLines(t, generic.Reader(), `{"type":"tool_use","name":"Write","input":{"path":"/a","content":"x"}}`, `{"type":"tool_result",`+field+`}`)
			if got := session.Steps[0].Call.Outcome; got != want {
				t.Errorf("%s: %s", field, got)
			}
		}
	}
}
