// Package record_test runs ctx's hooks under real git, with a simulated agent.
package record_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/testkit/harness"
)

func TestScripts(t *testing.T) {
	harness.RunScripts(t, "testdata", map[string]harness.Command{
		"note": note, "trailers": trailers, "next-second": nextSecond, "move": move,
	})
}

// note REV prints a commit's note as it is stored, without running ctx.
func note(ts *testscript.TestScript, negated bool, args []string) {
	if err := ts.Exec("git", "notes", "--ref=ctx", "show", args[0]); negated != (err != nil) {
		ts.Fatalf("the note of %s: error %v", args[0], err)
	}
}

// trailers SESSION... checks the sessions that git itself finds in HEAD's trailers.
func trailers(ts *testscript.TestScript, _ bool, want []string) {
	ts.Check(ts.Exec("git", "log", "-1", "--format=%(trailers:key="+git.SessionTrailer+",valueonly)"))
	if got := strings.Fields(ts.ReadFile("stdout")); !slices.Equal(got, want) {
		ts.Fatalf("trailers %q, want %q", got, want)
	}
}

// next-second waits for it, because git's times are no finer.
func nextSecond(*testscript.TestScript, bool, []string) {
	time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second + 10*time.Millisecond)))
}

// move FROM TO moves a file's content, and leaves the file empty. It plays a log
// that its agent has yet to flush.
func move(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(ts.ReadFile(args[0])), 0o600))
	ts.Check(os.Truncate(ts.MkAbs(args[0]), 0))
}
