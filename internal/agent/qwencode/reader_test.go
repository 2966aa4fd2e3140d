package qwencode_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/git-ctx/ctx/internal/agent/qwencode"
	"github.com/git-ctx/ctx/internal/agent/readertest"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
)

// The scripted model gave 28 responses. The nth had 20000+n tokens of input.
// The 22nd compacted the conversation, and is no part of it.
var sample = readertest.Sample{
	Home: readertest.Path("qwencode/home"), Dir: "/home/dev/shop",
	Want: readertest.Totals{
		Sessions: 2, Prompts: 4, Calls: 23, Failed: 3,
		Tokens: provenance.Tokens{Input: 27*(20000-300) + 28*29/2 - 22, Output: 27 * 50, CacheRead: 27 * 300},
	},
}

func TestSample(t *testing.T) { readertest.Run(t, qwencode.Reader(), sample) }

func FuzzScan(f *testing.F) { readertest.Fuzz(f, qwencode.Reader(), sample) }

func TestPartialResults(t *testing.T) {
	exchange := func(id, tool, args, response, detail string) string {
		return fmt.Sprintf(`{"type":"assistant","cwd":"/w","message":{"parts":[{"functionCall":{"id":%q,"name":%q,"args":%s}}]}}`+"\n"+
			`{"type":"tool_result","message":{"parts":[{"functionResponse":{"id":%[1]q,"response":%[4]s}}]},"toolCallResult":%s}`,
			id, tool, args, response, detail)
	}
	edit, diff := `{"file_path":"a","old_string":"x","new_string":"y"}`, `"fileDiff":"@@ -1 +1 @@\n-x\n+y\n"`
	session := readertest.ReadLines(t, qwencode.Reader(),
		`{"type":"user","provenance":"system","message":{"parts":[{"text":"Injected"}]}}`,
		`{"type":"user","message":{"parts":[{"text":"From an older version"}]}}`,
		exchange("1", "edit", edit, `{}`, `{"resultDisplay":{`+diff+`,"originalContent":"cut","truncatedForSession":true}}`),
		exchange("2", "edit", edit, `{}`, `{"resultDisplay":{`+diff+`,"truncatedForSession":true,"fileDiffTruncated":true,"diffStat":{"user_added_lines":1}}}`),
		exchange("3", "edit", edit, `{"error":"No match"}`, `{}`),
		exchange("4", "run_shell_command", `{"command":"make"}`, `{"output":"Command: make\nOutput: no\nExit Code: 2"}`, `{}`),
		exchange("5", "write_file", `{"file_path":"b","content":"z"}`, `{}`, `{"status":"cancelled"}`),
		`{"type":"assistant","message":{"parts":[]},"usageMetadata":{"promptTokenCount":9,"candidatesTokenCount":2,"thoughtsTokenCount":3,"totalTokenCount":14}}`,
	)
	readertest.WantSteps(t, session,
		`prompt "From an older version"`,
		`edit ok "/w/a" [replace -"x" +"y" @1,1 "-x\n+y"]`,
		`edit ok "/w/a" [replace -"x" +"y" amended]`,
		`edit failed "/w/a" [replace -"x" +"y"] -> "No match"`,
		`run_shell_command failed(2) "make" -> "Output: no\nExit Code: 2"`,
		`write_file failed "/w/b" [write +"z"]`,
	)
	if got := session.Usage[0].Output; got != 5 {
		t.Errorf("output with thoughts counted apart = %d, want 5", got)
	}
}

func TestVariablesMoveTheLogs(t *testing.T) {
	root := filepath.Join(sample.Home, ".qwen")
	for _, variables := range [][]string{
		{"QWEN_HOME", root},
		{"QWEN_HOME", t.TempDir(), "QWEN_RUNTIME_DIR", root},
		{"QWEN_CODE_PROJECT_DIR", filepath.Join(root, "projects", "-home-dev-shop")},
	} {
		if logs, err := qwencode.Reader().Find(readertest.Env(t.TempDir(), variables...), source.Scope{}); err != nil || len(logs) != 3 {
			t.Errorf("with %q: %d logs, error %v", variables, len(logs), err)
		}
	}
}
