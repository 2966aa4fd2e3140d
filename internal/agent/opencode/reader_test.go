package opencode_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/git-ctx/ctx/internal/agent/opencode"
	"github.com/git-ctx/ctx/internal/agent/readertest"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
)

var reader opencode.Reader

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

func export(t testing.TB, log source.Log, dir string) string {
	var exported bytes.Buffer
	must(t, reader.Export(log, &exported))
	path := filepath.Join(dir, "session.jsonl")
	must(t, os.WriteFile(path, exported.Bytes(), 0o600))
	return path
}

func TestExportReadsBackTheSame(t *testing.T) {
	for _, home := range []string{readertest.Path("opencode/home"), readertest.Path("opencode/fork"), filesHome(t)} {
		for _, log := range find(t, readertest.Env(home)) {
			opened, err := reader.Open(export(t, log, t.TempDir()))
			must(t, err)
			want, _ := readertest.Read(t, reader, log)
			got, _ := readertest.Read(t, reader, opened[0])
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("%s:\n%s", log.Session, diff)
			}
		}
	}
}

func FuzzScan(f *testing.F) {
	home := f.TempDir()
	path := export(f, find(f, readertest.Env(readertest.Path("opencode/home")))[0], home)
	readertest.Fuzz(f, reader, readertest.Sample{Home: home, File: filepath.Base(path)})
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
