package agent_test

import (
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/agent/readertest"
)

func TestFilesOfKeysBesideTheLogsAreNeverOpened(t *testing.T) {
	for sample, secrets := range map[string][]string{
		"pi/home":    {".pi/agent/auth.json", ".pi/agent/models.json"},
		"droid/home": {".factory/settings.json", ".factory/auth.json", ".factory/sessions/settings.json"},
		"vscode/home": {
			".config/Code/User/settings.json", ".config/Code/User/mcp.json", ".config/Code/User/globalStorage/state.vscdb",
			".config/Code/User/workspaceStorage/18782178/state.vscdb",
		},
	} {
		t.Run(sample, func(t *testing.T) {
			check := func(err error) {
				t.Helper()
				if err != nil {
					t.Fatal(err)
				}
			}
			home := t.TempDir()
			check(os.CopyFS(home, os.DirFS(readertest.Path(sample))))
			watcher, err := syscall.InotifyInit1(syscall.IN_NONBLOCK)
			check(err)
			defer syscall.Close(watcher)
			opened := func() bool {
				n, _ := syscall.Read(watcher, make([]byte, 4096))
				return n > 0
			}
			for _, name := range secrets {
				path := filepath.Join(home, name)
				check(os.MkdirAll(filepath.Dir(path), 0o700))
				check(os.WriteFile(path, []byte(`{"apiKey":"made-up"}`), 0o600))
				_, err = syscall.InotifyAddWatch(watcher, path, syscall.IN_OPEN)
				check(err)
			}
			logs, _ := agent.Find(readertest.Env(home), agent.Scope{Dirs: []string{"/home/dev/shop"}})
			for _, log := range logs {
				_, _, err = agent.Read(log)
				check(err)
				_, err = agent.Open(log.Path)
				check(err)
				for _, path := range agent.Companions(log) {
					_, err = os.ReadFile(path)
					check(err)
				}
				if agent.NeedsExport(log) {
					check(agent.Export(log, io.Discard))
				}
			}
			if len(logs) == 0 || opened() {
				t.Fatalf("%d logs; there are none, or a file of keys was opened", len(logs))
			}
			if _, err = os.ReadFile(filepath.Join(home, secrets[0])); err != nil || !opened() {
				t.Errorf("the test does not see a file being opened: %v", err)
			}
		})
	}
}
