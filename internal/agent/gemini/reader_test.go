package gemini_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/git-ctx/ctx/internal/agent/gemini"
	"github.com/git-ctx/ctx/internal/agent/readertest"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
)

// The scripted model gave 35 responses. The nth had 20000+n tokens of input.
// Eight of them compacted the conversation, and are not logged.
var sample = readertest.Sample{
	Home: readertest.Path("gemini/home"), Dir: "/home/dev/shop",
	Want: readertest.Totals{
		Sessions: 2, Prompts: 4, Calls: 24, Failed: 3,
		Tokens: provenance.Tokens{Input: 27*(20000-300) + 35*36/2 - (22 + 23 + 25 + 26 + 28 + 29 + 31 + 32), Output: 27 * 60, CacheRead: 27 * 300},
	},
}

func TestSample(t *testing.T) { readertest.Run(t, gemini.Reader(), sample) }

func FuzzScan(f *testing.F) { readertest.Fuzz(f, gemini.Reader(), sample) }

func called(id, tool, args, rest string) string {
	return fmt.Sprintf(`{"id":"m%s","type":"gemini","model":"m","toolCalls":[{"id":%[1]q,"name":%q,"args":%s,%s}]}`, id, tool, args, rest)
}

func printed(text string) string {
	return fmt.Sprintf(`"status":"success","result":[{"functionResponse":{"response":{"output":%q}}}]`, text)
}

func TestOutcomes(t *testing.T) {
	const shell, command = "run_shell_command", `{"command":"make"}`
	readertest.WantSteps(t, readertest.ReadLines(t, gemini.Reader(),
		called("1", shell, command, printed("Output: Exit Code: 1\nis only text\nProcess Group PGID: 4")),
		called("2", shell, command, printed("Output: (empty)\nSignal: 9\nProcess Group PGID: 4")),
		called("3", shell, command, printed("Command: make\nOutput: no\nError: (none)\nExit Code: 2\nSignal: (none)\nBackground PIDs: (none)")),
		called("4", "write_file", `{"file_path":"/a","content":"x"}`, `"status":"cancelled"`),
		called("5", "replace", `{"file_path":"/a","old_string":"x","new_string":"model"}`, `"status":"scheduled"`),
		called("5", "replace", `{"file_path":"/a","old_string":"x\n","new_string":"person\n","modified_by_user":true}`,
			`"status":"success","resultDisplay":{"originalContent":"x\n","fileDiff":"@@ -1 +1 @@\n-x\n+person\n"}`),
	),
		`run_shell_command ok "make" -> "Exit Code: 1\nis only text"`,
		`run_shell_command failed "make"`,
		`run_shell_command failed(2) "make" -> "no"`,
		`write_file failed "/a" [write +"x"]`,
		`replace ok "/a" [replace -"x" +"model" before "x\n" @1,1 "-x\n+person" amended]`,
	)
}

func TestOnlyTypedTextIsAPrompt(t *testing.T) {
	readertest.WantSteps(t, readertest.ReadLines(t, gemini.Reader(),
		`{"id":"1","type":"user","content":[{"text":"Explain @a"},{"text":"\n--- Content from referenced files ---"},{"text":"secret"}]}`,
		`{"id":"2","type":"gemini","model":"m","content":"Done"}`,
		`{"id":"3","type":"user","content":"I ran the following shell command: ls"}`,
		`{"id":"4","type":"user","content":[{"text":"A summary with no tags"}]}`,
		`{"id":"5","type":"gemini","content":[{"text":"Got it. Thanks for the additional context!"}]}`,
		`{"id":"6","type":"user","content":[{"text":"Explain @a"}]}`,
		`{"$patch":{"removeIds":["1","2"]}}`,
		`{"id":"7","type":"user","content":[{"text":"The whole template"}],"displayContent":[{"text":"/review"}]}`,
		`{"id":"8","type":"user","content":[{"text":"What is <state_snapshot>?"},{"text":"<hook_context>x</hook_context>"}]}`,
	), `prompt "Explain @a"`, `message "Done"`, `prompt "/review"`, `prompt "What is <state_snapshot>?"`)
}

func TestOlderDocumentInAProjectNamedByHash(t *testing.T) {
	home, parent := t.TempDir(), t.TempDir()
	chats := filepath.Join(home, ".gemini", "tmp", fmt.Sprintf("%x", sha256.Sum256([]byte(parent))), "chats")
	document := `{
  "sessionId": "abc", "projectHash": "0", "summary": "A title",
  "messages": [
    {"id": "1", "type": "user", "content": "Write it"},
    ` + called("2", "write_file", `{"file_path":"/a","content":"x"}`, `"status":"success"`) + `,
    {"id": "3", "type": "gemini", "content": "cut sh`
	if err := os.MkdirAll(chats, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(chats, "session-1-abc.json"), []byte(document), 0o600); err != nil {
		t.Fatal(err)
	}
	env := readertest.Env(t.TempDir(), "GEMINI_CLI_HOME", home)
	if logs, _ := gemini.Reader().Find(env, source.Scope{Dirs: []string{"/srv/elsewhere"}}); len(logs) > 0 {
		t.Errorf("found %v for another project", logs)
	}
	logs, err := gemini.Reader().Find(env, source.Scope{Dirs: []string{filepath.Join(parent, "repo")}})
	if err != nil || len(logs) != 1 {
		t.Fatalf("%d logs, error %v", len(logs), err)
	}
	session, damaged := readertest.Read(t, gemini.Reader(), logs[0])
	readertest.WantSteps(t, session, `prompt "Write it"`, `write_file ok "/a" [write +"x"]`)
	if session.ID != "abc" || session.Title != "A title" || damaged != 1 {
		t.Errorf("session %q, title %q, %d damaged", session.ID, session.Title, damaged)
	}
}
