package cline_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/git-ctx/ctx/internal/agent/cline"
	"github.com/git-ctx/ctx/internal/agent/readertest"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
)

var (
	reader = cline.Reader()
	home   = readertest.Path("cline/home")
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// copied returns the logs in a copy of the sample, and the text of the first.
func copied(t testing.TB) (dir string, logs []source.Log, first string) {
	dir = t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(home)))
	logs, err := reader.Find(readertest.Env(dir), source.Scope{})
	must(t, err)
	data, err := os.ReadFile(logs[0].Path)
	must(t, err)
	return dir, logs, string(data)
}

func write(t testing.TB, path, text string) {
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text), 0o600))
}

func scan(log source.Log, from source.Cursor) (steps int, next source.Cursor, err error) {
	next, err = reader.Scan(log, from, func(segment source.Segment) bool {
		steps += len(segment.Session.Steps)
		return true
	})
	return steps, next, err
}

func TestSample(t *testing.T) {
	// Request n was served 20,000 + n tokens of input. Cline logs no tokens of reasoning.
	readertest.Run(t, reader, readertest.Sample{Home: home, Dir: "/home/dev/shop", Want: readertest.Totals{
		Sessions: 4, Prompts: 4, Calls: 23, Failed: 3,
		Tokens: provenance.Tokens{Input: 27*(20000-300) + 27*28/2, Output: 27 * 40, CacheRead: 27 * 300},
	}})
	readertest.RunExported(t, reader, home)
}

func FuzzScan(f *testing.F) { readertest.FuzzExported(f, reader, home) }

func FuzzDocument(f *testing.F) {
	_, logs, whole := copied(f)
	f.Add(whole)
	f.Add(`{"messages":[{"role":"user","content":"<user_input <user_command></user_input>"},7,[`)
	f.Fuzz(func(t *testing.T, document string) {
		write(t, logs[0].Path, document)
		if _, _, err := scan(logs[0], source.Cursor{}); err != nil && !strings.Contains(err.Error(), logs[0].Path) {
			t.Error(err)
		}
	})
}

func TestADamagedDocumentGivesWhatItHas(t *testing.T) {
	_, logs, whole := copied(t)
	log := logs[0]
	want, _ := readertest.Read(t, reader, log)
	anyOffset := cmpopts.IgnoreFields(provenance.Step{}, "Seq")
	for name, text := range map[string]string{
		"a byte order mark": "\ufeff" + whole,
		"CRLF":              strings.ReplaceAll(whole, "\n", "\r\n"),
		"one line":          strings.ReplaceAll(whole, "\n", ""),
		"a bad byte":        strings.Replace(whole, "[omitted]", "\xff", 1),
		"NULs at its end":   whole + "\x00\x00",
	} {
		write(t, log.Path, text)
		if got, damaged := readertest.Read(t, reader, log); damaged > 0 || !cmp.Equal(want, got, anyOffset) {
			t.Errorf("with %s: %d damaged records\n%s", name, damaged, cmp.Diff(want, got, anyOffset))
		}
	}
	most := 0
	for length := 1000; length < len(whole); length += 97 {
		write(t, log.Path, whole[:length])
		steps, _, err := scan(log, source.Cursor{})
		if err != nil || steps < max(most, 1) {
			t.Fatalf("cut at %d: %d steps after %d, error %v", length, steps, most, err)
		}
		most = steps
	}
	for _, text := range []string{`{"version":2,"turns":[]}`, `{"messages":[{"kind":"ask"}]}`, "plain text"} {
		write(t, log.Path, text)
		if _, _, err := scan(log, source.Cursor{}); !errors.Is(err, source.ErrUnknownLayout) {
			t.Errorf("%s gives error %v", text, err)
		}
	}
}

func TestACursorOutlivesTheRewritingOfADocument(t *testing.T) {
	log := source.Log{Path: filepath.Join(t.TempDir(), "s.messages.json"), Session: "s"}
	put := func(prompts int) {
		var messages []string
		for i := range prompts {
			messages = append(messages, said("user", fmt.Sprint("Task ", i)), said("assistant", strings.Repeat("long ", 80_000)))
		}
		write(t, log.Path, fmt.Sprintf(`{"updated_at":%d,"messages":[%s]}`, prompts, strings.Join(messages, ",")))
	}
	put(3)
	_, cursor, err := scan(log, source.Cursor{})
	must(t, err)
	put(4)
	if steps, _, err := scan(log, cursor); err != nil || steps != 4 {
		t.Errorf("after another turn: %d steps, error %v", steps, err)
	}
	put(1)
	if _, _, err := scan(log, cursor); !errors.Is(err, source.ErrReplaced) {
		t.Errorf("after turns were taken back: error %v", err)
	}
}

func TestVariablesMoveTheLogs(t *testing.T) {
	for name, dir := range map[string]string{"CLINE_DIR": ".cline", "CLINE_DATA_DIR": ".cline/data", "CLINE_SESSION_DATA_DIR": ".cline/data/sessions"} {
		if logs, err := reader.Find(readertest.Env(t.TempDir(), name, filepath.Join(home, dir)), source.Scope{}); len(logs) != 5 {
			t.Errorf("with %s: %d logs, error %v", name, len(logs), err)
		}
	}
}

func TestASubagentIsFoundWhileItsParentWaits(t *testing.T) {
	dir, logs, _ := copied(t)
	earlier := time.Now().Add(-2 * time.Hour)
	for _, log := range logs {
		if log.Thread == "" {
			must(t, os.Chtimes(log.Path, earlier, earlier))
		}
	}
	if found, err := reader.Find(readertest.Env(dir), source.Scope{Since: earlier.Add(time.Hour)}); len(found) != 1 || found[0].Thread == "" {
		t.Errorf("found %+v, error %v", found, err)
	}
}

// The files with credentials are made to pass for logs and manifests, so reading one would show.
func TestCredentialsAreNeverRead(t *testing.T) {
	dir, logs, first := copied(t)
	secret := strings.Replace(strings.ReplaceAll(first, "discount", "hush"), "{", `{"cwd":"/hush",`, 1)
	for _, file := range []string{"secrets.json", "settings/providers.json"} {
		write(t, filepath.Join(dir, ".cline", "data", file), secret)
	}
	found, err := reader.Find(readertest.Env(dir), source.Scope{})
	if err != nil || !cmp.Equal(logs, found) {
		t.Fatalf("found %+v, error %v", found, err)
	}
	astray := logs[0]
	astray.Session = "../../secrets"
	for _, log := range append(found, astray) {
		var exported strings.Builder
		if must(t, reader.Export(log, &exported)); strings.Contains(exported.String(), "hush") {
			t.Errorf("exported %s", &exported)
		}
	}
}
