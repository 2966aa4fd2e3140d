package vscode_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/git-ctx/ctx/internal/agent/readertest"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/agent/vscode"
	"github.com/git-ctx/ctx/internal/provenance"
)

const storage = ".config/Code/User/workspaceStorage"

// Input tokens are those of each turn's last response.
var sample = readertest.Sample{
	Home: readertest.Path("vscode/home"), Dir: "/home/dev/shop",
	Want: readertest.Totals{
		Sessions: 2, Prompts: 4, Calls: 22, Failed: 3,
		Tokens: provenance.Tokens{Input: 20013 + 20021 + 20025 + 20028, Output: 25 * 50},
	},
}

func TestSample(t *testing.T) { readertest.Run(t, vscode.Reader(), sample) }

func FuzzScan(f *testing.F) { readertest.Fuzz(f, vscode.Reader(), sample) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text), 0o600))
}

// first reads the first chat of a sample, less some folders of its workspace.
func first(t *testing.T, name string, without ...string) (source.Log, provenance.Session) {
	home := t.TempDir()
	must(t, os.CopyFS(home, os.DirFS(readertest.Path(name))))
	for _, folder := range without {
		must(t, os.RemoveAll(filepath.Join(home, storage, "18782178", folder)))
	}
	logs, err := vscode.Reader().Find(readertest.Env(home), source.Scope{})
	must(t, err)
	session, _ := readertest.Read(t, vscode.Reader(), logs[0])
	return logs[0], session
}

func TestASubagentsEditThatWasUndone(t *testing.T) {
	for without, edit := range map[string]string{
		"nothing":             `[replace -"- First version." +"- Coupons.\n- First version." before "# Changelog\n\n- Flat-rate shipping.\n- First version.\n"]`,
		"GitHub.copilot-chat": `[patch before "# Changelog\n\n- Flat-rate shipping.\n- First version.\n" @2,2 " \n - Flat-rate shipping.\n+- Coupons.\n - First version."]`,
	} {
		_, session := first(t, "vscode/undo", without)
		readertest.WantSteps(t, session,
			`prompt "Delegate a changelog line."`,
			`runSubagent ok "CHANGELOG-TASK: add a line." -> "Changelog updated."`,
			`call_030_0: brief "CHANGELOG-TASK: add a line."`,
			`call_030_0: replace_string_in_file failed "/home/dev/shop/CHANGELOG.md" `+edit+` -> "The edit was undone."`,
			`message "Done."`,
		)
	}
}

func TestATurnUnderWayAgreesWithItsEnd(t *testing.T) {
	calls := func(session provenance.Session) (all []string) {
		for _, step := range session.Steps {
			if step.Call != nil {
				all = append(all, fmt.Sprint(step.ID, step.Call.Tool, step.Call.Outcome, step.Call.Target))
			}
		}
		return all
	}
	_, early := first(t, "vscode/mid-turn")
	_, whole := first(t, "vscode/home")
	if got := calls(early); len(got) < 7 || !slices.Equal(got, calls(whole)[:len(got)]) {
		t.Errorf("early calls are %q, later ones %q", got, calls(whole))
	}
}

func TestAnExportReadsAsTheChatDoes(t *testing.T) {
	for _, name := range []string{"vscode/home", "vscode/undo", "vscode/mid-turn"} {
		log, want := first(t, name)
		var text bytes.Buffer
		must(t, vscode.Reader().Export(log, &text))
		path := filepath.Join(t.TempDir(), "copy.jsonl")
		write(t, path, text.String())
		logs, err := vscode.Reader().Open(path)
		must(t, err)
		got, _ := readertest.Read(t, vscode.Reader(), logs[0])
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-chat +export):\n%s", name, diff)
		}
	}
}

func TestOnlyWorkspacesWithTheFolderAreFound(t *testing.T) {
	home := t.TempDir()
	several := filepath.Join(home, "all.code-workspace")
	write(t, several, `{"folders": [{"path": "/srv/other"}, /* mine */ {"path": "/srv/my shop"},]}`)
	abouts := map[string]string{
		"local":   `{"folder":"file:///srv/my%20shop"}`,
		"remote":  `{"folder":"vscode-remote://wsl%2Bubuntu/srv/my%20shop/api"}`,
		"several": `{"workspace":"file:///` + strings.TrimPrefix(filepath.ToSlash(several), "/") + `"}`,
	}
	for i := range 20 {
		abouts[fmt.Sprint("other", i)] = `{"folder":"file:///srv/other"}`
	}
	for id, about := range abouts {
		write(t, filepath.Join(home, storage, id, "workspace.json"), about)
		write(t, filepath.Join(home, storage, id, "chatSessions", id+".jsonl"), "")
	}
	write(t, filepath.Join(home, storage, "local", "GitHub.copilot-chat", "transcripts", "unsaved.jsonl"), "{}")
	scope := source.Scope{Dirs: []string{"/srv/my shop"}, Table: source.OpenTable(filepath.Join(t.TempDir(), "table"), nil)}
	for range 2 {
		logs, err := vscode.Reader().Find(readertest.Env(home), scope)
		must(t, err)
		var got []string
		for _, log := range logs {
			got = append(got, log.Session)
			readertest.Read(t, vscode.Reader(), log)
		}
		if want := []string{"local", "unsaved", "remote", "several"}; !slices.Equal(got, want) {
			t.Errorf("found %v, want %v", got, want)
		}
		// The second search must not need it.
		must(t, os.RemoveAll(filepath.Join(home, storage, "other1", "workspace.json")))
	}
}

func BenchmarkFindAmongWorkspaces(b *testing.B) {
	home := b.TempDir()
	for i := range 500 {
		write(b, filepath.Join(home, storage, fmt.Sprint(i), "workspace.json"), fmt.Sprintf(`{"folder":"file:///srv/p%d"}`, i))
		write(b, filepath.Join(home, storage, fmt.Sprint(i), "chatSessions", "s.jsonl"), "")
	}
	scope := source.Scope{Dirs: []string{"/srv/p7"}, Table: source.OpenTable(filepath.Join(b.TempDir(), "table"), nil)}
	for b.Loop() {
		if logs, err := vscode.Reader().Find(readertest.Env(home), scope); len(logs) != 1 {
			b.Fatal(logs, err)
		}
	}
}
