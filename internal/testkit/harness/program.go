package harness

import (
	"os/exec"
	"path/filepath"

	"github.com/rogpeppe/go-internal/testscript"
)

// Program returns one of ctx's binaries, set to run in a script's folder and
// environment, for a command that must talk to it.
func Program(ts *testscript.TestScript, name string, args ...string) *exec.Cmd {
	dir, err := built()
	ts.Check(err)
	a, _ := ts.Value(agentsKey{}).(*agents)
	cmd := exec.Command(filepath.Join(dir, name), args...)
	cmd.Dir, cmd.Env = ts.MkAbs("."), a.environment(ts)
	return cmd
}
