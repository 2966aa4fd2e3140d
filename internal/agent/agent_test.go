package agent_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/agent/readertest"
)

// Open must give every log to the reader that finds it, even far from home.
func TestOpenTellsTheAgentsApart(t *testing.T) {
	homes, err := filepath.Glob(readertest.Path("*/*"))
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	for _, home := range homes {
		logs, _ := agent.Find(readertest.Env(home), agent.Scope{})
		for _, log := range logs {
			data, err := os.ReadFile(log.Path)
			if err != nil || log.Thread != "" || filepath.Ext(log.Path) != ".jsonl" {
				continue
			}
			path := filepath.Join(t.TempDir(), "renamed.jsonl")
			if err := os.WriteFile(path, data, 0o600); err != nil {
				t.Fatal(err)
			}
			opened, err := agent.Open(path)
			if err != nil || opened[0].Agent != log.Agent {
				t.Fatalf("%s opens as %+v, error %v", log.Path, opened, err)
			}
			if session, _, err := agent.Read(opened...); err != nil || session.ID == "" || len(session.Steps) == 0 {
				t.Errorf("%s: session %q has %d steps, error %v", log.Path, session.ID, len(session.Steps), err)
			}
			seen[log.Agent] = true
		}
	}
	if len(seen) < 4 {
		t.Errorf("only %v have samples", seen)
	}
}

func TestOpenNamesTheCause(t *testing.T) {
	for path, want := range map[string]error{"agent.go": agent.ErrUnknownLayout, "missing.jsonl": fs.ErrNotExist} {
		if _, err := agent.Open(path); !errors.Is(err, want) || !strings.Contains(err.Error(), path) {
			t.Errorf("Open(%s) gives error %v, want %v", path, err, want)
		}
	}
}

func TestOpenSaysThatAFileIsEmpty(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log.jsonl")
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := agent.Open(path); err == nil || !strings.HasSuffix(err.Error(), "is empty") {
		t.Errorf("error = %v", err)
	}
}

func TestReadReturnsWhatItCan(t *testing.T) {
	logs, err := agent.Open(readertest.Path("generic/flat.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	session, _, err := agent.Read(agent.Log{Agent: "future", Path: "x"}, logs[0])
	if err == nil || !strings.Contains(err.Error(), `"future"`) || len(session.Steps) != 4 {
		t.Errorf("%d steps, error %v", len(session.Steps), err)
	}
}

func TestAUserWithoutAHomeHasNoLogs(t *testing.T) {
	t.Chdir(readertest.Path("claudecode/headless"))
	if logs, problems := agent.Find(agent.Env{}, agent.Scope{}); len(logs) > 0 || len(problems) > 0 {
		t.Errorf("logs %v, problems %v", logs, problems)
	}
}

func TestActive(t *testing.T) {
	for _, test := range []struct {
		variables []string
		want      []agent.Hint
	}{
		{nil, nil},
		{[]string{"OPENCODE", "1", "OPENCODE_SESSION_ID", "s"}, []agent.Hint{{"opencode", "s"}}},
		{[]string{"OPENCODE", "1", "KILO", "1"}, []agent.Hint{{Agent: "kilo"}}},
		{[]string{"CLINE_CONNECTOR_CLI_LAUNCH", "{}"}, []agent.Hint{{Agent: "cline"}}},
		{[]string{"CLAUDECODE", "1"}, []agent.Hint{{Agent: "claude-code"}}},
		{[]string{"CLAUDE_SESSION_ID", "s", "CODEBUDDY_SESSION_ID", "s"}, []agent.Hint{{"codebuddy", "s"}}},
		{[]string{"CODEBUDDY_SESSION_ID", "s", "CODEBUDDY_CONFIG_DIR", "/home/dev/.workbuddy"}, []agent.Hint{{"workbuddy", "s"}}},
		{[]string{"CLAUDE_CODE_SESSION_ID", "a", "QWEN_CODE_SESSION_ID", "b"}, []agent.Hint{{"claude-code", "a"}, {"qwen-code", "b"}}},
	} {
		if got := agent.Active(readertest.Env("/home/dev", test.variables...)); !slices.Equal(got, test.want) {
			t.Errorf("with %q: %v, want %v", test.variables, got, test.want)
		}
	}
}

func TestEveryAgentIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../docs/reference/agents.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range agent.Names() {
		if !strings.Contains(string(page), "`"+name+"`") || agent.DisplayName(name) == name {
			t.Errorf("%s is not in docs/reference/agents.md, or has no display name", name)
		}
	}
}

func TestGitAIsNamesLeadBackToTheAgent(t *testing.T) {
	want := map[string]string{"claude": "claude-code", "github-copilot-cli": "copilot-cli", "copilot": "copilot-cli", "amp": "amp"}
	for _, name := range agent.Names() {
		want[agent.GitAIName(name)] = name
	}
	for tool, name := range want {
		if got := agent.FromGitAIName(tool); got != name {
			t.Errorf("%s is taken for %s, want %s", tool, got, name)
		}
	}
}
