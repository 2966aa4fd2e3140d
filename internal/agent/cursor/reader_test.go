package cursor_test

import (
	"testing"

	"github.com/git-ctx/ctx/internal/agent/cursor"
	"github.com/git-ctx/ctx/internal/agent/readertest"
	"github.com/git-ctx/ctx/internal/agent/source"
)

// The sample was written from descriptions of the format, not by Cursor.
var sample = readertest.Sample{
	Home: readertest.Path("cursor/home"), Dir: "/home/dev/shop",
	Want: readertest.Totals{Sessions: 2, Prompts: 3, Calls: 10},
}

func TestSample(t *testing.T) { readertest.Run(t, cursor.Reader(), sample) }

func FuzzScan(f *testing.F) { readertest.Fuzz(f, cursor.Reader(), sample) }

func TestTheWorkspaceComesFromTheScope(t *testing.T) {
	env := readertest.Env(t.TempDir(), "CURSOR_CONFIG_DIR", readertest.Path("cursor/home/.cursor"))
	for dir, want := range map[string]string{"/home/dev/shop": "/home/dev/shop", "/home/dev": ""} {
		logs, err := cursor.Reader().Find(env, source.Scope{Dirs: []string{dir}})
		if err != nil || len(logs) == 0 {
			t.Fatalf("%d logs, error %v", len(logs), err)
		}
		if session, _ := readertest.Read(t, cursor.Reader(), logs[0]); session.Dir != want {
			t.Errorf("found from %s, the session's directory is %q, want %q", dir, session.Dir, want)
		}
	}
}
