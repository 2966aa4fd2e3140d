package opencode_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/git-ctx/ctx/internal/agent/opencode"
	"github.com/git-ctx/ctx/internal/agent/readertest"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
)

var reader = opencode.OpenCode()

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func find(t testing.TB, env source.Env) []source.Log {
	t.Helper()
	logs, err := reader.Find(env, source.Scope{})
	must(t, err)
	return logs
}

func TestDatabase(t *testing.T) {
	// The model served 46,200 tokens of input in 21 responses, the title's aside.
	readertest.Run(t, reader, readertest.Sample{Home: readertest.Path("opencode/home"), Dir: "/home/dev/shop", Want: readertest.Totals{
		Sessions: 1, Prompts: 3, Calls: 19, Failed: 2,
		Tokens: provenance.Tokens{Input: 46200 - 21*500, Output: 21 * 50, CacheRead: 21 * 500},
	}})
}

func TestForkAndCompactionCountNothingTwice(t *testing.T) {
	readertest.Run(t, reader, readertest.Sample{Home: readertest.Path("opencode/fork"), Dir: "/home/dev/shop", Want: readertest.Totals{
		Sessions: 2, Prompts: 4, Calls: 5,
		Tokens: provenance.Tokens{Input: 209500, Output: 10 * 50, CacheRead: 10 * 500},
	}})
}

func filesHome(t testing.TB) string {
	archive, err := txtar.ParseFile(readertest.Path("opencode/v1.0.txtar"))
	must(t, err)
	home := t.TempDir()
	must(t, txtar.Write(archive, home))
	return home
}

func TestFiles(t *testing.T) {
	home := filesHome(t)
	parts, _ := filepath.Glob(filepath.Join(home, ".local/share/opencode/storage/part/*"))
	must(t, os.WriteFile(filepath.Join(parts[len(parts)-1], "prt_cut.json"), []byte(`{"type":"te`), 0o600))
	logs := find(t, readertest.Env(home))
	logs, err := reader.Open(logs[1].Path)
	if err != nil || len(logs) != 2 || logs[0].Thread == "" || logs[0].Session != logs[1].Session {
		t.Fatalf("opened %+v, error %v", logs, err)
	}
	subagent, _ := readertest.Read(t, reader, logs[0])
	main, damaged := readertest.Read(t, reader, logs[1])
	var tokens provenance.Tokens
	for _, usage := range provenance.Merge(main, subagent).Usage {
		tokens = tokens.Add(usage.Tokens)
	}
	// The model served 47,300 tokens of input in 22 responses.
	if want := (provenance.Tokens{Input: 47300 - 22*500, Output: 22 * 50, CacheRead: 22 * 500}); tokens != want || damaged != 1 || main.Title != "" {
		t.Errorf("tokens %+v, want %+v; %d damaged; title %q", tokens, want, damaged, main.Title)
	}
	thread := logs[0].Thread + ": "
	readertest.WantSteps(t, subagent,
		thread+`brief "README-TASK: add a Discounts section to README.md."`,
		thread+`read ok "/home/dev/shop/README.md"`,
		thread+`edit ok "/home/dev/shop/README.md" [replace -"A tiny cart.\n" +"A tiny cart.\n\n## Discounts\nCall discounted_total(items, perc"(66 bytes)`+
			` before "# Shop\n\nA tiny cart.\n" @1,1 " # Shop\n \n A tiny cart.\n+\n+## Discounts\n+Call discounted_tot"(79 bytes)]`,
		thread+`message "README.md has a Discounts section."`,
	)
}

func TestExports(t *testing.T) {
	for _, home := range []string{readertest.Path("opencode/home"), readertest.Path("opencode/fork"), readertest.Path("opencode/v2"), filesHome(t)} {
		readertest.RunExported(t, reader, home)
	}
	readertest.RunExported(t, opencode.Kilo(), readertest.Path("opencode/kilo"))
}

func FuzzScan(f *testing.F) { readertest.FuzzExported(f, reader, readertest.Path("opencode/home")) }

func FuzzVersion2(f *testing.F) { readertest.FuzzExported(f, reader, readertest.Path("opencode/v2")) }

func FuzzKilo(f *testing.F) {
	readertest.FuzzExported(f, opencode.Kilo(), readertest.Path("opencode/kilo"))
}

func TestKilo(t *testing.T) {
	// Request n was served 20,000 + n tokens of input, and the first was for a title.
	readertest.Run(t, opencode.Kilo(), readertest.Sample{Home: readertest.Path("opencode/kilo"), Dir: "/home/dev/shop", Want: readertest.Totals{
		Sessions: 2, Prompts: 4, Calls: 23, Failed: 3,
		Tokens: provenance.Tokens{Input: 27*(20000-300) + 27*28/2, Output: 27 * 50, CacheRead: 27 * 300},
	}})
}

func TestKiloAndOpenCodeLeaveEachOthersLogs(t *testing.T) {
	for home, readers := range map[string][2]source.Reader{"kilo": {opencode.Kilo(), reader}, "home": {reader, opencode.Kilo()}} {
		owner, other, env := readers[0], readers[1], readertest.Env(readertest.Path("opencode/"+home))
		own, err := owner.Find(env, source.Scope{})
		must(t, err)
		taken, _ := other.Find(env, source.Scope{})
		for _, path := range []string{own[0].Path, readertest.Export(t, owner, own[0])} {
			opened, _ := other.Open(path)
			taken = append(taken, opened...)
		}
		if len(taken) > 0 {
			t.Errorf("%s takes %+v", other.Name, taken)
		}
	}
}

func TestVariablesMoveTheDatabase(t *testing.T) {
	data, err := filepath.Abs(readertest.Path("opencode/home/.local/share"))
	must(t, err)
	for _, variables := range [][]string{
		{"XDG_DATA_HOME", data},
		{"LOCALAPPDATA", data},
		{"OPENCODE_DB", filepath.Join(data, "opencode", "opencode.db")},
		{"XDG_DATA_HOME", data, "OPENCODE_DB", "opencode.db"},
	} {
		if logs := find(t, readertest.Env(t.TempDir(), variables...)); len(logs) != 2 {
			t.Errorf("with %q: %d logs", variables, len(logs))
		}
	}
}
