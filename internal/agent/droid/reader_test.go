package droid_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/git-ctx/ctx/internal/agent/droid"
	"github.com/git-ctx/ctx/internal/agent/readertest"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
)

// The scripted model gave 27 responses.
var sample = readertest.Sample{
	Home: readertest.Path("droid/home"), Dir: "/home/dev/shop",
	Want: readertest.Totals{
		Sessions: 4, Prompts: 4, Calls: 24, Failed: 3,
		Tokens: provenance.Tokens{Input: 27*(20000-300) + 27*28/2, Output: 27 * 50, CacheRead: 27 * 300},
	},
}

func TestSample(t *testing.T) { readertest.Run(t, droid.Reader(), sample) }

func FuzzScan(f *testing.F) { readertest.Fuzz(f, droid.Reader(), sample) }

func message(role, blocks string) string {
	return fmt.Sprintf(`{"type":"message","message":{"role":%q,"content":[%s]}}`, role, blocks)
}

func use(id, tool, input string) string {
	return message("assistant", fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":%s}`, id, tool, input))
}

func result(id, content string, failed bool) string {
	return message("user", fmt.Sprintf(`{"type":"tool_result","tool_use_id":%q,"content":%q,"is_error":%t}`, id, content, failed))
}

func TestTheConversation(t *testing.T) {
	session := readertest.ReadLines(t, droid.Reader(),
		`{"type":"session_start","id":"s","title":"Dates","cwd":"/w"}`,
		`{"type":"message","message":{"role":"user","visibility":"user_only","content":[{"type":"text","text":"A notice"}]}}`,
		message("user", `{"type":"text","text":"<system-reminder>Rules</system-reminder>"},{"type":"text","text":"Format them"}`),
		use("1", "AskUser", `{"questionnaire":"1. [question] Which? (multi)\n[topic] Kind\n[option] ISO\n[option] US\n\n2. [question] Zone?\n[option] UTC"}`),
		result("1", "1. [question] Which?\n[answer] ISO 8601\n\n2. [question] Zone?\n[answer] UTC+2", false),
		use("2", "ExitSpecMode", `{"plan":"Use ISO"}`),
		result("2", "Plan not approved", true),
		use("3", "TodoWrite", `{"todos":"1. [completed] Ask\n2. [in_progress] Write"}`),
		use("4", "fs___write_file", `{"path":"a","content":"x"}`),
		result("4", `{"success":false}`, false),
	)
	readertest.WantSteps(t, session,
		`prompt "Format them"`,
		`AskUser ok "" -> "1. [question] Which?\n[answer] ISO 8601\n\n2. [question] Zone?\n"(74 bytes)`,
		`question "Which? (multi)\n- ISO\n- US"`, `answer "ISO 8601"`, `question "Zone?\n- UTC"`, `answer "UTC+2"`,
		`ExitSpecMode failed "" -> "Plan not approved"`, `plan "Use ISO"`,
		`TodoWrite pending ""`, `tasks [{ Ask true false} { Write false false}]`,
		`fs___write_file failed "/w/a" [write +"x"] -> "{\"success\":false}"`,
	)
	if session.Title != "Dates" {
		t.Errorf("the title is %q", session.Title)
	}
}

func TestASubagentBelongsToItsCaller(t *testing.T) {
	home := t.TempDir()
	dir := filepath.Join(home, ".factory", "sessions", "-w")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	for id, caller := range map[string]string{"main": "", "worker": "main"} {
		text := fmt.Sprintf(`{"type":"session_start","id":%q,"title":"","cwd":"/w","callingSessionId":%q}`, id, caller) + "\n" + message("user", `{"type":"text","text":"Do it"}`)
		if err := os.WriteFile(filepath.Join(dir, id+".jsonl"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	found, _ := droid.Reader().Find(readertest.Env(t.TempDir(), "FACTORY_HOME_OVERRIDE", home), source.Scope{})
	opened, _ := droid.Reader().Open(filepath.Join(dir, "main.jsonl"))
	for _, logs := range [][]source.Log{found, opened} {
		if len(logs) != 2 || logs[1].Session != "main" {
			t.Fatalf("the logs are %+v", logs)
		}
		session, _ := readertest.Read(t, droid.Reader(), logs[1])
		readertest.WantSteps(t, session, `worker: brief "Do it"`)
	}
}
