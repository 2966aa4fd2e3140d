package claudecode_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/agent/claudecode"
	"github.com/git-ctx/ctx/internal/agent/readertest"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
)

// served returns what the samples' scripted model charged for its responses
// 1 to last, apart from those that were no part of the conversation.
func served(last int64, others ...int64) (tokens provenance.Tokens) {
	for n := int64(1); n <= last; n++ {
		if !slices.Contains(others, n) {
			tokens = tokens.Add(provenance.Tokens{Input: 20000 + n, Output: 50, CacheRead: 300, CacheWrite: 20})
		}
	}
	return tokens
}

var (
	reader   = claudecode.Reader()
	headless = readertest.Sample{
		Home: readertest.Path("claudecode/headless"), Dir: "/home/dev/shop",
		Want: readertest.Totals{Sessions: 2, Prompts: 4, Calls: 23, Failed: 3, Tokens: served(28, 22)},
	}
)

func TestHeadless(t *testing.T) { readertest.Run(t, reader, headless) }

func TestInteractive(t *testing.T) {
	readertest.Run(t, reader, readertest.Sample{
		Home: readertest.Path("claudecode/interactive"), Dir: "/home/dev/shop",
		Want: readertest.Totals{Sessions: 1, Prompts: 4, Calls: 23, Failed: 3, Tokens: served(31, 1, 13, 24, 25)},
	})
}

func FuzzScan(f *testing.F) { readertest.Fuzz(f, reader, headless) }

func user(fields, content string) string {
	return `{"type":"user","cwd":"/w",` + fields + `"message":{"content":` + content + `}}`
}

func use(id, tool, input string) string {
	return fmt.Sprintf(`{"type":"assistant","cwd":"/w","message":{"content":[{"type":"tool_use","id":%q,"name":%q,"input":%s}]}}`, id, tool, input)
}

func result(id, fields, detail string) string {
	return user(`"toolUseResult":`+detail+`,`, fmt.Sprintf(`[{"type":"tool_result","tool_use_id":%q,%s}]`, id, fields))
}

func TestNotebookEdits(t *testing.T) {
	const input = `{"notebook_path":"a.ipynb","new_source":"x = 1\ny"}`
	session := readertest.ReadLines(t, reader,
		use("1", "NotebookEdit", input), result("1", `"content":"ok"`, `{"original_file":"old","updated_file":"new"}`),
		use("2", "NotebookEdit", input),
	)
	if edit := session.Steps[0].Call.Edits[0]; edit.Op != provenance.OpWrite || edit.New != "new" || *edit.Before != "old" {
		t.Errorf("with its result, the edit is %+v", edit)
	}
	if got, want := session.Steps[1].Call.Edits[0].New, `"source": "x = 1\ny"`; got != want {
		t.Errorf("without one, it inserts %s, want %s", got, want)
	}
}

func TestLongOutputOfAnyCommandIsShown(t *testing.T) {
	output := `"content":"` + strings.Repeat(`a line\n`, 900) + `the middle\n` + strings.Repeat(`a line\n`, 900) + `"`
	log := source.Log{Path: filepath.Join(t.TempDir(), "s.jsonl"), Reads: true}
	records := []string{use("1", "Bash", `{"command":"cat a"}`), result("1", output, "{}"), use("2", "Bash", `{"command":"make"}`), result("2", output, "{}")}
	if err := os.WriteFile(log.Path, []byte(strings.Join(records, "\n")+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	var shown []bool
	_, err := reader.Scan(log, source.Cursor{}, func(segment source.Segment) bool {
		for _, step := range segment.Session.Steps {
			shown = append(shown, strings.Contains(step.Call.Shown+step.Call.Output, "the middle"))
		}
		return true
	})
	if err != nil || !slices.Equal(shown, []bool{true, true}) {
		t.Errorf("the middle is kept: %v, error %v", shown, err)
	}
}

func TestOnlyTypedTextIsAPrompt(t *testing.T) {
	session := readertest.ReadLines(t, reader,
		user(`"isMeta":true,`, `"A skill's instructions"`),
		user(`"isCompactSummary":true,`, `"A summary"`),
		user(`"isSidechain":true,`, `"A subagent's task"`),
		user(`"origin":{"kind":"task-notification"},`, `"A task ended"`),
		user(``, `"<command-name>/model</command-name><command-args>opus</command-args>"`),
		user(``, `"<bash-input>git status</bash-input>"`),
		user(``, `"<local-command-stdout>cut short"`),
		user(``, `[{"type":"text","text":"[Request interrupted by user]"}]`),
		user(``, `[{"type":"text","text":"<ide_opened_file>a.go</ide_opened_file>"},{"type":"image"},{"type":"text","text":"Fix this"}]`),
		user(``, `"<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>the cart</command-args>"`),
		user(``, `"<my-button>Buy</my-button> is too small\n<system-reminder>Be brief.</system-reminder>"`),
		`{"type":"attachment","attachment":{"type":"queued_command","prompt":"And test it","origin":{"kind":"human"}}}`,
		`{"type":"attachment","attachment":{"type":"queued_command","prompt":"Done","commandMode":"task-notification"}}`,
	)
	readertest.WantSteps(t, session,
		`subagent: brief "A subagent's task"`, `prompt "Fix this"`, `prompt "/review the cart"`, `prompt "<my-button>Buy</my-button> is too small"`, `prompt "And test it"`)
}

func TestQueuedPromptsCountOnce(t *testing.T) {
	queue := func(operation, text string) string {
		return fmt.Sprintf(`{"type":"queue-operation","operation":%q,"content":%q}`, operation, text)
	}
	readertest.WantSteps(t, readertest.ReadLines(t, reader,
		queue("enqueue", "Taken back"), queue("popAll", "Taken back"),
		queue("enqueue", "Next turn"), queue("enqueue", "This turn"), queue("dequeue", ""), user(``, `"Next turn"`), queue("remove", ""),
		`{"type":"attachment","attachment":{"type":"date"}}`,
		queue("enqueue", "Attached"), queue("remove", ""), `{"type":"attachment","attachment":{"type":"queued_command","prompt":"Attached"}}`,
	), `prompt "Next turn"`, `prompt "This turn"`, `prompt "Attached"`)
}

func TestCalls(t *testing.T) {
	edit := `{"file_path":"a.go","old_string":"a","new_string":"b"}`
	session := readertest.ReadLines(t, reader,
		use("1", "Bash", `{"command":"make"}`), result("1", `"is_error":true,"content":"Exit code 2\nExit code 9"`, `"Error"`),
		use("2", "Edit", edit), result("2", `"is_error":true,"content":[{"type":"text","text":"Blocked by a hook"}]`, `"Error"`),
		use("3", "Edit", edit), result("3", `"content":"ok"`, `{"originalFile":null,"userModified":true,"oldString":"a","newString":"mine"}`),
		use("4", "MultiEdit", `{"file_path":"/w/a.go","edits":[`+edit+`,{"old_string":"c","new_string":"","replace_all":true}]}`),
		result("4", `"content":"ok"`, `{"originalFileContents":"ac"}`),
		use("5", "Read", `{"file_path":"/w/a.go"}`), result("5", `"content":"package a"`, `{}`),
		use("6", "Read", `{"file_path":"/w/.env"}`), result("6", `"content":"KEY=1"`, `{}`),
		use("7", "Bash", `{"command":"git commit"}`), result("7", `"content":"[detached HEAD 1a2b3c4] Fix"`, `{}`),
		use("8", "Bash", `{"command":"sleep 99"}`), result("8", `"content":""`, `{"interrupted":true}`),
		`{"type":"call-started","toolUseId":"9","name":"Write","input":{"file_path":"C:\\w\\b.go","content":"b"}}`,
	)
	readertest.WantSteps(t, session,
		`Bash failed(2) "make" -> "Exit code 2\nExit code 9"`,
		`Edit failed "/w/a.go" [replace -"a" +"b"] -> "Blocked by a hook"`,
		`Edit ok "/w/a.go" [replace -"a" +"b" amended]`,
		`MultiEdit ok "/w/a.go" [replace -"a" +"b" before "ac"] [replace -"c" all]`,
		`Read ok "/w/a.go"`,
		`Read ok "/w/.env" -> "KEY=1"`,
		`Bash ok "git commit" commit 1a2b3c4 -> "[detached HEAD 1a2b3c4] Fix"`,
		`Bash failed "sleep 99"`,
		`Write pending "C:/w/b.go" [write +"b"]`,
	)
}

func TestEchoedSubagentAndGrowingUsage(t *testing.T) {
	echo := func(record string) string {
		return `{"type":"progress","cwd":"/w","data":{"type":"agent_progress","agentId":"a1","message":` + record + `}}`
	}
	response := `{"type":"assistant","message":{"id":"m","model":"%s","content":[],"usage":{"input_tokens":7,"output_tokens":%d}}}`
	session := readertest.ReadLines(t, reader,
		echo(user(``, `"The task"`)), echo(use("1", "Write", `{"file_path":"a","content":"x"}`)), echo(result("1", `"content":"ok"`, `null`)),
		fmt.Sprintf(response, "opus", 1), fmt.Sprintf(response, "opus", 90), fmt.Sprintf(response, "<synthetic>", 99),
	)
	readertest.WantSteps(t, session, `a1: brief "The task"`, `a1: Write ok "/w/a" [write +"x"]`)
	if len(session.Usage) != 1 || session.Usage[0].Tokens != (provenance.Tokens{Input: 7, Output: 90}) {
		t.Errorf("usage = %+v", session.Usage)
	}
}

func TestTitles(t *testing.T) {
	summary, work := `{"type":"summary","summary":"Summary"}`, use("1", "Read", `{}`)
	for want, records := range map[string][]string{
		"":        {summary, work},
		"Summary": {work, summary},
		"Made":    {`{"type":"ai-title","aiTitle":"Made"}`, work},
		"Mine":    {`{"type":"custom-title","customTitle":"Mine"}`, `{"type":"ai-title","aiTitle":"Made"}`},
	} {
		if got := readertest.ReadLines(t, reader, records...).Title; got != want {
			t.Errorf("title = %q, want %q", got, want)
		}
	}
}

func TestAForkKeepsItsCopiesOnceTheOriginalIsGone(t *testing.T) {
	const fork = "ae8693bd-33d8-4c41-807d-175d9031f5f9.jsonl"
	data, err := os.ReadFile(filepath.Join(headless.Home, ".claude/projects/-home-dev-shop", fork))
	if err != nil {
		t.Fatal(err)
	}
	session := readertest.ReadLines(t, reader, string(data))
	if text := fmt.Sprint(session.Steps); !strings.Contains(text, "Add a tax helper") || !strings.Contains(text, "toolu_023_0") {
		t.Errorf("the copied turn is missing from %s", text)
	}
}

func TestFindInConfigDirWithALongName(t *testing.T) {
	root, dir := t.TempDir(), "/home/dev/子😀/"+strings.Repeat("deep/", 50)+"shop"
	folder := filepath.Join(root, "projects", ("-home-dev-----" + strings.Repeat("deep-", 50))[:200]+"-1x2y3z")
	if err := os.CopyFS(folder, os.DirFS(headless.Home+"/.claude/projects/-home-dev-shop")); err != nil {
		t.Fatal(err)
	}
	logs, err := reader.Find(readertest.Env(t.TempDir(), "CLAUDE_CONFIG_DIR", root), source.Scope{Dirs: []string{dir}})
	if err != nil || len(logs) != 3 {
		t.Fatalf("%d logs, error %v", len(logs), err)
	}
	if companions := reader.Companions(logs[0]); len(companions) != 2 {
		t.Errorf("companions = %q, want the subagent's description and the compaction record", companions)
	}
}

func TestFindInAChosenProjectFolder(t *testing.T) {
	env := readertest.Env(headless.Home, "CLAUDE_CODE_PROJECT_DIR_NAME", "-home-dev-shop")
	if logs, err := reader.Find(env, source.Scope{Dirs: []string{"/srv/elsewhere"}}); err != nil || len(logs) != 3 {
		t.Errorf("%d logs, error %v", len(logs), err)
	}
}
