// Package audit_test runs ctx audit, ctx sql and ctx export parquet as users do.
package audit_test

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/git-ctx/ctx/internal/system/environ"
	"github.com/git-ctx/ctx/internal/testkit/harness"
)

func TestScripts(t *testing.T) { harness.RunScripts(t, "testdata", nil) }

// command returns a program that runs in a home, and knows only that home.
func command(t testing.TB, home, program string, args ...string) *exec.Cmd {
	t.Helper()
	if program == "ctx" {
		program = filepath.Join(harness.Binaries(t), program)
	}
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = home, append(environ.Isolated(home, harness.Path(t)), "GIT_CEILING_DIRECTORIES="+filepath.Dir(home))
	return cmd
}

func output(t testing.TB, cmd *exec.Cmd) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s%s", cmd.Args, err, out, stderr.Bytes()[max(0, stderr.Len()-4000):])
	}
	return out
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
