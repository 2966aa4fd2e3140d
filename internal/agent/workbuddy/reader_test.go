package workbuddy_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/git-ctx/ctx/internal/agent/readertest"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/agent/workbuddy"
	"github.com/git-ctx/ctx/internal/provenance"
)

// The scripted model gave 28 responses. The nth had 20000+n tokens of input.
var sample = readertest.Sample{
	Home: readertest.Path("workbuddy/home"), Dir: "/home/dev/shop",
	Want: readertest.Totals{
		Sessions: 2, Prompts: 4, Calls: 23, Failed: 3,
		Tokens: provenance.Tokens{Input: 28*(20000-300) + 28*29/2, Output: 28 * 50, CacheRead: 28 * 300},
	},
}

func TestSample(t *testing.T) { readertest.Run(t, workbuddy.WorkBuddy(), sample) }

func FuzzScan(f *testing.F) { readertest.Fuzz(f, workbuddy.WorkBuddy(), sample) }

func TestDesktopRecords(t *testing.T) {
	user := func(text string) string {
		return `{"type":"message","role":"user","cwd":"d:\\Code\\shop","content":[{"type":"input_text","text":"` + text + `"}]}`
	}
	session := readertest.ReadLines(t, workbuddy.WorkBuddy(),
		user(`<system-reminder data-role=\"user-context\">Name: Li</system-reminder>\n<user_query>修复</user_query>`),
		user(`<system-reminder>Memory</system-reminder>`),
		user(`<system-reminder>Memory <user_query>Inside</user_query></system-reminder>`),
		`{"type":"message","role":"user","content":[{"text":"Injected"}],"providerData":{"isMeta":true}}`,
		`{"type":"message","role":"user","content":[{"text":"A command's text","providerData":{"content":"/review"}}]}`,
		`{"type":"function_call","id":"r1","callId":"c1","name":"Write","arguments":"{\"file_path\":\"a.py\",\"content\":\"x\"}",`+
			`"providerData":{"model":"glm","requestModelId":"auto","traceId":"t1","rawUsage":{"prompt_tokens":10,"completion_tokens":2,"prompt_cache_hit_tokens":4}}}`,
		`{"type":"function_call","id":"r2","callId":"c2","name":"Bash","arguments":"{\"command\":\"make\"}"}`,
		`{"type":"function_call_result","callId":"c2","status":"completed","output":{"text":"Command: make\nStdout: no\nExit Code: 2"}}`,
		`{"type":"function_call_result","parentId":"r1","status":"completed","output":{"text":"Written"}}`,
		`{"type":"ai-title","aiTitle":"A fix"}`,
	)
	readertest.WantSteps(t, session, `prompt "修复"`, `prompt "Inside"`, `prompt "/review"`,
		`Write ok "D:/Code/shop/a.py" [write +"x"]`, `Bash failed(2) "make" -> "Stdout: no\nExit Code: 2"`)
	want := provenance.Usage{ID: "r1", Model: "glm", Requested: "auto", Trace: "t1", Tokens: provenance.Tokens{Input: 6, Output: 2, CacheRead: 4}}
	if session.Title != "A fix" || len(session.Usage) != 1 || session.Usage[0] != want {
		t.Errorf("title %q, usage %+v", session.Title, session.Usage)
	}
}

func TestPromptsFollowTheirParents(t *testing.T) {
	message := func(role, id, parent string) string {
		return `{"type":"message","role":"` + role + `","id":"` + id + `","parentId":"` + parent + `","content":[{"text":"x"}]}`
	}
	session := readertest.ReadLines(t, workbuddy.WorkBuddy(),
		message("user", "u1", "r1"), message("assistant", "r2", "u1"),
		message("user", "u2", "r1"), message("assistant", "r1", "u2"), // a rewind, and then a repeated id
		message("user", "u3", "r1"),
	)
	var got []string
	for _, step := range session.Steps {
		if step.Kind == provenance.Prompt {
			got = append(got, step.Follows)
		}
	}
	if want := []string{"r1", "r1", ""}; !slices.Equal(got, want) {
		t.Errorf("the prompts follow %q, want %q", got, want)
	}
}

func TestEachLogBelongsToOneProduct(t *testing.T) {
	home := t.TempDir()
	for _, root := range []string{".workbuddy", ".codebuddy", "moved"} {
		if err := os.CopyFS(filepath.Join(home, root), os.DirFS(readertest.Path("workbuddy/home/.workbuddy"))); err != nil {
			t.Fatal(err)
		}
	}
	for _, test := range []struct{ variable, value, workBuddy, codeBuddy string }{
		{"", "", ".workbuddy", ".codebuddy"},
		{"CODEBUDDY_CONFIG_DIR", "~/.workbuddy", ".workbuddy", ".codebuddy"},
		{"CODEBUDDY_CONFIG_DIR", "~/moved", ".workbuddy", "moved"},
		{"WORKBUDDY_CONFIG_DIR", "~/moved", "moved", ".codebuddy"},
	} {
		for root, reader := range map[string]source.Reader{test.workBuddy: workbuddy.WorkBuddy(), test.codeBuddy: workbuddy.CodeBuddy()} {
			logs, err := reader.Find(readertest.Env(home, test.variable, test.value), source.Scope{})
			if err != nil || len(logs) != 3 || !source.Within(logs[0].Path, filepath.Join(home, root)) {
				t.Errorf("%+v: %v finds %+v, error %v", test, reader.Name, logs, err)
			}
		}
	}
}

func TestTestsLeftRunningHaveNoResult(t *testing.T) {
	readertest.WantSteps(t, readertest.ReadLines(t, workbuddy.WorkBuddy(),
		`{"type":"function_call","callId":"c1","name":"Bash","arguments":"{\"command\":\"go test ./...\"}"}`,
		`{"type":"function_call_result","callId":"c1","status":"completed","output":{"text":"Command running in background with ID: b1"}}`,
	), `Bash pending "go test ./..."`)
}
