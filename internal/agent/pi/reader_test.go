package pi_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/git-ctx/ctx/internal/agent/pi"
	"github.com/git-ctx/ctx/internal/agent/readertest"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
)

// The scripted model gave 25 responses. The second session is a fork of the first.
var sample = readertest.Sample{
	Home: readertest.Path("pi/home"), Dir: "/home/dev/shop",
	Want: readertest.Totals{
		Sessions: 2, Prompts: 4, Calls: 22, Failed: 3,
		Tokens: provenance.Tokens{Input: 25*(20000-300) + 25*26/2, Output: 25 * 50, CacheRead: 25 * 300},
	},
}

func TestSample(t *testing.T) { readertest.Run(t, pi.Reader(), sample) }

func FuzzScan(f *testing.F) { readertest.Fuzz(f, pi.Reader(), sample) }

const header = `{"type":"session","version":3,"id":"s","cwd":"/w"}`

func message(id, parent, body string) string {
	return fmt.Sprintf(`{"type":"message","id":%q,"parentId":%q,"message":{%s}}`, id, parent, body)
}

func TestOnlyWhatWasTypedIsAPrompt(t *testing.T) {
	session := readertest.ReadLines(t, pi.Reader(), header,
		message("a", "", `"role":"user","content":"<skill name=\"review\" location=\"/s\">\nRules\n</skill>\n\nthe cart"`),
		message("b", "a", `"role":"user","content":"<file name=\"/w/a\">\nText\n</file>\nExplain"`),
		message("c", "b", `"role":"bashExecution","command":"ls"`),
		`{"type":"custom_message","id":"d","parentId":"c","content":"An extension's"}`,
		`{"type":"compaction","id":"e","parentId":"d","summary":"So far","usage":{"input":7,"cost":{"total":0.5}}}`,
		`{"type":"session_info","id":"f","parentId":"e","name":"Review"}`,
	)
	readertest.WantSteps(t, session, `prompt "/skill:review the cart"`, `prompt "@/w/a Explain"`)
	if session.Title != "Review" || len(session.Usage) != 1 || session.Usage[0].USD != 0.5 {
		t.Errorf("title %q, usage %v", session.Title, session.Usage)
	}
}

func TestCallsOfAScriptAndCallsThatNeverRan(t *testing.T) {
	session := readertest.ReadLines(t, pi.Reader(), header,
		message("a", "", `"role":"assistant","stopReason":"aborted","content":[{"type":"toolCall","id":"0","name":"write","arguments":{"path":"a","content":"x"}}]`),
		message("b", "a", `"role":"assistant","content":[{"type":"toolCall","id":"1","name":"codemode","arguments":{}}]`),
		message("c", "b", `"role":"toolResult","toolCallId":"1","nestedCalls":{"calls":[`+
			`{"name":"write","arguments":{"path":"@a","content":"y"},"status":"ok"},`+
			`{"name":"mcp__fs__write_file","arguments":{"path":"b","content":"z"},"status":"error","error":"denied"}]}`),
	)
	readertest.WantSteps(t, session, `codemode ok ""`, `write ok "/w/a" [write +"y"]`, `mcp__fs__write_file failed "/w/b" [write +"z"] -> "denied"`)
}

func TestAPromptAfterARewindFollowsWhatTheOldOneDid(t *testing.T) {
	steps := readertest.ReadLines(t, pi.Reader(), header,
		message("a", "", `"role":"user","content":"First"`),
		message("b", "a", `"role":"assistant","content":[]`),
		message("c", "b", `"role":"user","content":"Wrong"`),
		`{"type":"branch_summary","id":"d","parentId":"b","summary":"It failed"}`,
		`{"type":"model_change","id":"e","parentId":"d"}`,
		message("f", "e", `"role":"user","content":"Wrong again"`),
		message("g", "e", `"role":"user","content":"Right"`),
	).Steps
	for i, want := range []string{"root", "b", "b", "b"} {
		if steps[i].Follows != want {
			t.Errorf("%q follows %q, want %q", steps[i].Text, steps[i].Follows, want)
		}
	}
}

func TestAForkWhoseOriginalIsGoneKeepsTheCopies(t *testing.T) {
	home := t.TempDir()
	if err := os.CopyFS(home, os.DirFS(sample.Home)); err != nil {
		t.Fatal(err)
	}
	logs, _ := pi.Reader().Find(readertest.Env(home), source.Scope{})
	own, _ := readertest.Read(t, pi.Reader(), logs[1])
	if err := os.Remove(logs[0].Path); err != nil {
		t.Fatal(err)
	}
	if all, _ := readertest.Read(t, pi.Reader(), logs[1]); len(all.Steps) <= len(own.Steps) {
		t.Errorf("%d steps without the original, %d with it", len(all.Steps), len(own.Steps))
	}
}

func TestTheCommittingSessionIsFoundWhereverItIs(t *testing.T) {
	all, _ := pi.Reader().Find(readertest.Env(sample.Home), source.Scope{})
	scope := source.Scope{Dirs: []string{"/srv/elsewhere"}, Sessions: []string{all[0].Session}}
	for _, env := range []source.Env{
		readertest.Env(sample.Home),
		readertest.Env(t.TempDir(), "PI_SESSION_FILE", all[0].Path),
		readertest.Env(t.TempDir(), "PI_CODING_AGENT_SESSION_DIR", filepath.Dir(all[0].Path)),
	} {
		if logs, err := pi.Reader().Find(env, scope); err != nil || len(logs) != 1 || logs[0].Path != all[0].Path {
			t.Errorf("logs %v, error %v", logs, err)
		}
	}
}
