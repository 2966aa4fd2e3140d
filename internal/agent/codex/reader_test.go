package codex_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/git-ctx/ctx/internal/agent/codex"
	"github.com/git-ctx/ctx/internal/agent/readertest"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
)

// served returns what the scripted model reported for its first responses. The
// nth had 1000+100n tokens of input, 500 of them cached, and 50 of output.
func served(responses int64) provenance.Tokens {
	return provenance.Tokens{Input: 500*responses + 50*responses*(responses+1), Output: 50 * responses, CacheRead: 500 * responses}
}

func sample(home string, want readertest.Totals) readertest.Sample {
	return readertest.Sample{Home: readertest.Path("codex/" + home), Dir: "/home/dev/shop", Want: want}
}

func TestSamples(t *testing.T) {
	withSubagent := readertest.Totals{Sessions: 1, Prompts: 3, Calls: 20, Failed: 2, Tokens: served(23)}
	alone := readertest.Totals{Sessions: 1, Prompts: 3, Calls: 18, Failed: 2, Tokens: served(20)}
	for home, want := range map[string]readertest.Totals{
		"code-mode": withSubagent, "v0.144": withSubagent, "direct-tools": alone, "v0.77": alone,
		"forks": {Sessions: 5, Prompts: 6, Calls: 8, Failed: 1, Tokens: served(17)},
	} {
		t.Run(home, func(t *testing.T) {
			t.Parallel()
			readertest.Run(t, codex.Reader(), sample(home, want))
		})
	}
}

func FuzzScan(f *testing.F) {
	readertest.Fuzz(f, codex.Reader(), sample("code-mode", readertest.Totals{}))
}

func TestVariableMovesTheLogsAndOpenFindsSubagents(t *testing.T) {
	logs, err := codex.Reader().Find(readertest.Env(t.TempDir(), "CODEX_HOME", readertest.Path("codex/code-mode/.codex")), source.Scope{})
	if err != nil || len(logs) != 2 {
		t.Fatalf("%d logs, error %v", len(logs), err)
	}
	opened, err := codex.Reader().Open(logs[0].Path)
	if err != nil || len(opened) != 2 || opened[1].Thread == "" || opened[1].Session != opened[0].Session {
		t.Errorf("opened %+v, error %v", opened, err)
	}
	// A subagent's shell names its own thread.
	named, err := codex.Reader().Find(readertest.Env(readertest.Path("codex/code-mode")), source.Scope{Dirs: []string{"/srv"}, Sessions: []string{logs[1].Thread}})
	if err != nil || len(named) != 1 {
		t.Errorf("by name: %+v, error %v", named, err)
	}
}

func TestTitleComesFromTheIndexUnlessItIsThePrompt(t *testing.T) {
	home := t.TempDir()
	if err := os.CopyFS(home, os.DirFS(readertest.Path("codex/v0.77"))); err != nil {
		t.Fatal(err)
	}
	logs, _ := codex.Reader().Find(readertest.Env(home), source.Scope{})
	for name, want := range map[string]string{"Cart discounts": "Cart discounts", "Add percentage discounts…": ""} {
		index := `{"id":"` + logs[0].Session + `","thread_name":"` + name + `"}` + "\n" + `{"id":"other","thread_name":"Other"}`
		if err := os.WriteFile(filepath.Join(home, ".codex", "session_index.jsonl"), []byte(index), 0o600); err != nil {
			t.Fatal(err)
		}
		if session, _ := readertest.Read(t, codex.Reader(), logs[0]); session.Title != want {
			t.Errorf("the title is %q, want %q", session.Title, want)
		}
	}
}

func TestDamagedFirstRecordLosesNoStep(t *testing.T) {
	home := t.TempDir()
	if err := os.CopyFS(home, os.DirFS(readertest.Path("codex/v0.77"))); err != nil {
		t.Fatal(err)
	}
	logs, _ := codex.Reader().Find(readertest.Env(home), source.Scope{})
	want, _ := readertest.Read(t, codex.Reader(), logs[0])
	data, _ := os.ReadFile(logs[0].Path)
	if err := os.WriteFile(logs[0].Path, append([]byte("\x00\x00"), data[300:]...), 0o600); err != nil {
		t.Fatal(err)
	}
	logs, _ = codex.Reader().Find(readertest.Env(home), source.Scope{})
	if got, damaged := readertest.Read(t, codex.Reader(), logs[0]); got.ID != want.ID || len(got.Steps) != len(want.Steps) || damaged != 1 {
		t.Errorf("session %q, %d steps, %d damaged", got.ID, len(got.Steps), damaged)
	}
}
