package copilot_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/git-ctx/ctx/internal/agent/copilot"
	"github.com/git-ctx/ctx/internal/agent/readertest"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
)

// The scripted model gave 18 responses, with 35,100 tokens of input in all.
var sample = readertest.Sample{
	Home: readertest.Path("copilot/home"), Dir: "/home/dev/shop",
	Want: readertest.Totals{
		Sessions: 1, Prompts: 3, Calls: 16, Failed: 2,
		Tokens: provenance.Tokens{Input: 35100 - 18*500, Output: 18 * 50, CacheRead: 18 * 500},
	},
}

func TestSample(t *testing.T) { readertest.Run(t, copilot.Reader(), sample) }

func FuzzScan(f *testing.F) { readertest.Fuzz(f, copilot.Reader(), sample) }

func TestOlderEventsAndInjectedText(t *testing.T) {
	session := readertest.ReadLines(t, copilot.Reader(),
		`{"type":"session.start","data":{"context":{"cwd":"/w"}}}`,
		`{"type":"user.message","data":{"content":"Typed"}}`,
		`{"type":"user.message","data":{"content":"A skill","source":"skill-review"}}`,
		`{"type":"user.message","data":{"content":"Go on","isAutopilotContinuation":true}}`,
		`{"type":"session.context_changed","data":{"cwd":"/v"}}`,
		`{"type":"tool.execution_start","data":{"toolCallId":"1","toolName":"str_replace_editor","arguments":{"command":"str_replace","path":"a","old_str":"x","new_str":"y"}}}`,
		`{"type":"tool.execution_complete","data":{"toolCallId":"1","success":true}}`,
		`{"type":"tool.execution_start","data":{"toolCallId":"2","toolName":"bash","arguments":{"command":"make"}}}`,
		`{"type":"tool.execution_complete","data":{"toolCallId":"2","success":true,"result":{"content":"no\n<exited with exit code 2>"}}}`,
		`{"type":"session.shutdown","data":{"modelMetrics":{"m":{"usage":{"inputTokens":10,"outputTokens":1}}}}}`,
		`{"type":"user.message","data":{"content":"Resumed"}}`,
		`{"type":"session.shutdown","data":{"modelMetrics":{"m":{"usage":{"inputTokens":30,"cacheReadTokens":5,"outputTokens":2}}}}}`,
	)
	readertest.WantSteps(t, session,
		`prompt "Typed"`,
		`str_replace_editor ok "/v/a" [replace -"x" +"y"]`,
		`bash failed(2) "make" -> "no\n<exited with exit code 2>"`,
		`prompt "Resumed"`,
	)
	if want := (provenance.Tokens{Input: 25, Output: 2, CacheRead: 5}); len(session.Usage) != 1 || session.Usage[0].Tokens != want {
		t.Errorf("usage is %+v, want %+v once", session.Usage, want)
	}
}

func TestWorkspaceFile(t *testing.T) {
	root := t.TempDir()
	if err := os.CopyFS(root, os.DirFS(readertest.Path("copilot/home/.copilot"))); err != nil {
		t.Fatal(err)
	}
	env := readertest.Env(t.TempDir(), "COPILOT_HOME", root)
	all, _ := copilot.Reader().Find(env, source.Scope{})
	for yaml, title := range map[string]string{
		"cwd: '/srv/it''s'\r\nname: \"A: b\"\r\n": "A: b",
		"cwd: >-\n  /srv/it's\nname: |-\n  Add\n": "",
		"": "",
	} {
		if err := os.WriteFile(filepath.Join(all[0].Path, "..", "workspace.yaml"), []byte(yaml), 0o600); err != nil {
			t.Fatal(err)
		}
		logs, err := copilot.Reader().Find(env, source.Scope{Dirs: []string{"/srv/it's"}})
		if err != nil || len(logs) != 1 {
			t.Fatalf("with %q: %d logs, error %v", yaml, len(logs), err)
		}
		if session, _ := readertest.Read(t, copilot.Reader(), logs[0]); session.Title != title {
			t.Errorf("with %q: the title is %q", yaml, session.Title)
		}
	}
}
