//go:build integration

package shell

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

func TestRealPowerShellDoesWhatWasRead(t *testing.T) {
	pwsh, err := exec.LookPath("pwsh")
	if err != nil {
		t.Fatal(err)
	}
	start, home := fstest.MapFS{}, t.TempDir()
	for name, text := range startingFiles {
		start[name] = &fstest.MapFile{Data: []byte(text)}
	}
	for script := range scripts {
		folder := t.TempDir()
		if err := os.CopyFS(folder, start); err != nil {
			t.Fatal(err)
		}
		run := exec.CommandContext(t.Context(), pwsh, "-NoProfile", "-NonInteractive", "-Command", script)
		run.Dir, run.Env = folder, []string{
			"HOME=" + home, "PATH=" + os.Getenv("PATH"),
			"POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1",
		}
		output, _ := run.CombinedOutput() // one script is meant to fail
		now := files{}
		err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			text, err := os.ReadFile(filepath.Join(folder, name))
			now[name] = string(text)
			return err
		})
		if diff := cmp.Diff(changed(now), changesBy(script)); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s\n%s", script, err, diff, output)
		}
	}
}
