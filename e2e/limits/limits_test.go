//go:build linux

// Package limits_test feeds the binaries more than docs/reference/limits.md allows, under a
// cap on memory.
package limits_test

import (
	"bytes"
	"os"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-ctx/ctx/internal/testkit/harness"
)

// capKB is for each process. It counts what Go's runtime only reserves, too.
const capKB = "393216"

func TestScripts(t *testing.T) {
	harness.RunScripts(t, "testdata", map[string]harness.Command{"capped": capped, "pad": pad})
}

// capped PROGRAM ARG... is exec, with the cap on the program and its children.
func capped(ts *testscript.TestScript, negated bool, args []string) {
	err := ts.Exec("sh", append([]string{"-c", "ulimit -d " + capKB + ` && exec "$@"`, "sh"}, args...)...)
	if negated != (err != nil) {
		ts.Fatalf("unexpected result: %v", err)
	}
}

// pad FILE TEXT MEGABYTES appends that much of a repeated text.
func pad(ts *testscript.TestScript, _ bool, args []string) {
	megabytes, err := strconv.Atoi(args[2])
	ts.Check(err)
	file, err := os.OpenFile(ts.MkAbs(args[0]), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	ts.Check(err)
	chunk := bytes.Repeat([]byte(args[1]), 1<<20/len(args[1]))
	for range megabytes {
		_, err = file.Write(chunk)
		ts.Check(err)
	}
	ts.Check(file.Close())
}
