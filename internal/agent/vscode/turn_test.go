package vscode_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/agent/readertest"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/agent/vscode"
	"github.com/git-ctx/ctx/internal/provenance"
)

const start = `{"kind":0,"v":{"sessionId":"s","creationDate":1,"requests":[]}}`

// A tool is a call, with the parts that the panel shows after it.
type tool struct{ name, input, result, part, after string }

// request returns a finished turn. Its parts have ids of their own, as in older versions.
func request(id, prompt, more string, tools ...tool) string {
	var parts, calls, results []string
	for i, t := range tools {
		parts = append(parts, fmt.Sprintf(`{"kind":"toolInvocationSerialized","toolCallId":"%s%d","toolId":%q%s}%s`, id, i, t.name, t.part, t.after))
		calls = append(calls, fmt.Sprintf(`{"id":"m%d","name":%q,"arguments":%q}`, i, t.name, t.input))
		results = append(results, fmt.Sprintf(`"m%d":{"content":[{"value":%q}]}`, i, t.result))
	}
	return fmt.Sprintf(`{"requestId":%q,"message":{"text":%q}%s,"response":[%s],"result":{"metadata":{"toolCallRounds":[{"toolCalls":[%s]}],"toolCallResults":{%s}}}}`,
		id, prompt, more, strings.Join(parts, ","), strings.Join(calls, ","), strings.Join(results, ","))
}

func push(requests ...string) string {
	return `{"kind":2,"k":["requests"],"v":[` + strings.Join(requests, ",") + `]}`
}

func group(line, column int, text string) string {
	return fmt.Sprintf(`,{"kind":"textEditGroup","uri":{"path":"/w/a"},"edits":[[{"text":%q,"range":`+
		`{"startLineNumber":%d,"startColumn":%d,"endLineNumber":%[2]d,"endColumn":%[3]d}}]]}`, text, line, column)
}

func insert(line, column int, text string) tool {
	return tool{name: "insert_edit_into_file", input: `{"filePath":"/w/a"}`, after: group(line, column, text)}
}

func TestTheConversation(t *testing.T) {
	session := readertest.ReadLines(t, vscode.Reader(), start, push(
		request("a", "Plan it", "",
			tool{
				name: "vscode_askQuestions", input: `{"questions":[{"header":"Kind","question":"Which?","options":[{"label":"ISO"}]}]}`,
				result: `{"answers":{"Kind":{"selected":["ISO"],"freeText":"UTC"}}}`,
			},
			tool{name: "memory", input: `{"command":"create","path":"/memories/session/plan.md","file_text":"Use ISO"}`},
			tool{name: "manage_todo_list", input: `{"todoList":[{"id":1,"title":"Ask","status":"completed"}]}`},
			tool{name: "run_in_terminal", input: `{"command":"rm a"}`, part: `,"isConfirmed":{"type":5}`},
			tool{name: "mcp_fs_write_file", input: `{"path":"/w/b","content":"x"}`, result: "Done"},
		),
		request("b", "[Terminal finished]", `,"isSystemInitiated":true`),
	))
	readertest.WantSteps(t, session,
		`prompt "Plan it"`,
		`vscode_askQuestions ok "" -> "{\"answers\":{\"Kind\":{\"selected\":[\"ISO\"],\"freeText\":\"UTC\"}}}"`, `question "Which?\n- ISO"`, `answer "ISO\nUTC"`,
		`memory ok "/memories/session/plan.md"`, `plan "Use ISO"`,
		`manage_todo_list ok ""`, `tasks [{ Ask true false}]`,
		`run_in_terminal failed "rm a"`,
		`mcp_fs_write_file ok "/w/b" [write +"x"]`,
	)
}

func TestEditsOfOneResponseGoToTheirOwnCalls(t *testing.T) {
	const applied = "The following files were successfully edited:"
	replace := func(text, result, after string) tool {
		return tool{name: "replace_string_in_file", input: `{"filePath":"/w/a","oldString":"x","newString":"` + text + `"}`, result: result, after: after}
	}
	session := readertest.ReadLines(t, vscode.Reader(), start, push(request("a", "Go", "",
		replace("p", "String replacement failed", ""), replace("q", applied, ""), replace("r", applied, group(1, 1, "q")+group(2, 1, "r")),
	)))
	readertest.WantSteps(t, session, `prompt "Go"`,
		`replace_string_in_file failed "/w/a" [replace -"x" +"p"] -> "String replacement failed"`,
		`replace_string_in_file ok "/w/a" [replace -"x" +"q"]`,
		`replace_string_in_file ok "/w/a" [replace -"x" +"r"]`,
	)
}

// withState reads a log beside the state of its edits, in which /w/a was left as given.
func withState(t *testing.T, file, log, state, left string) provenance.Session {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "chatSessions", file), log)
	write(t, filepath.Join(dir, "chatEditingSessions", "s", "state.json"), state)
	write(t, filepath.Join(dir, "chatEditingSessions", "s", "contents", "abc"), left)
	session, _ := readertest.Read(t, vscode.Reader(), source.Log{Session: "s", Path: filepath.Join(dir, "chatSessions", file)})
	return session
}

func baseline(turn, content string) string {
	return fmt.Sprintf(`["key",{"uri":{"path":"/w/a"},"requestId":%q,"content":%q}]`, turn, content)
}

func TestRangesInAChatThatIsSavedWhole(t *testing.T) {
	log := "{\n\"sessionId\": \"s\",\n\"requests\": [" + request("a", "Go", "", insert(1, 4, "!"), insert(9, 1, "end\r\n")) + "]\n}"
	session := withState(t, "s.json", log, `{"timeline":{"fileBaselines":[`+baseline("a", "é😀x\r\n")+`]}}`, "")
	readertest.WantSteps(t, session, `prompt "Go"`,
		`insert_edit_into_file ok "/w/a" [patch before "é😀x\r\n" @1,1 "-é😀x\n+é😀!x"]`,
		`insert_edit_into_file ok "/w/a" [patch @1,1 " é😀!x\n+end"]`,
	)
}

func TestWhatIsUndone(t *testing.T) {
	const rejected = `,"recentSnapshot":{"entries":[{"resource":"file:///w/a","state":2,"originalHash":"abc"}]}`
	commit := tool{name: "run_in_terminal", input: `{"command":"git commit -am x"}`}
	for name, c := range map[string]struct{ later, timeline, snapshot, left, want string }{
		"nothing":            {want: "ok ok"},
		"the last turn":      {snapshot: rejected, left: "seed\none\n", want: "ok failed"},
		"both turns":         {snapshot: rejected, left: "seed\n", want: "failed failed"},
		"one hunk of two":    {snapshot: rejected, left: "seed\none\ntwo\n", want: "ok ok"},
		"after a commit":     {later: push(request("c", "Commit", "", commit)), snapshot: rejected, left: "seed\n", want: "ok ok"},
		"by a checkpoint":    {timeline: `,"currentEpoch":5,"operations":[{"uri":{"path":"/w/a"},"requestId":"b","epoch":5}]`, want: "ok failed"},
		"with its prompt":    {later: `{"kind":2,"k":["requests"],"i":1}`, want: "ok failed"},
		"before another one": {later: push(request("c", "No", `,"editedFileEvents":[{"uri":{"path":"/w/a"},"eventKind":2}]`)), want: "ok failed"},
	} {
		log := start + "\n" + push(request("a", "One", "", insert(2, 1, "one\n")), request("b", "Two", "", insert(3, 1, "two\nthree\n"))) + "\n" + c.later
		state := `{"timeline":{"fileBaselines":[` + baseline("a", "seed\n") + "," + baseline("b", "seed\none\n") + `]` + c.timeline + `}` + c.snapshot + `}`
		var outcomes []string
		for _, step := range withState(t, "s.jsonl", log, state, c.left).Steps {
			if step.Call != nil && step.Call.Edits != nil {
				outcomes = append(outcomes, string(step.Call.Outcome))
			}
		}
		if got := strings.Join(outcomes, " "); got != c.want {
			t.Errorf("%s: the edits are %q, want %q", name, got, c.want)
		}
	}
}

func TestAPromptThatReplacesAnotherFollowsTheSameTurn(t *testing.T) {
	steps := readertest.ReadLines(t, vscode.Reader(), start, push(request("a", "First", ""), request("b", "Wrong", "")),
		`{"kind":2,"k":["requests"],"i":1,"v":[`+request("c", "Right", "")+`]}`).Steps
	if len(steps) != 3 || steps[1].Follows != "a" || steps[2].Follows != "a" {
		t.Errorf("the steps are %+v", steps)
	}
}
