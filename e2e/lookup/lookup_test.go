// Package lookup_test drives ctx blame, why, show and log as a user does.
package lookup_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-ctx/ctx/internal/testkit/harness"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

func TestScripts(t *testing.T) {
	harness.RunScripts(t, "testdata", map[string]harness.Command{"fits": fits})
}

// fits checks that no line of the last output is wider than a number of columns.
func fits(ts *testscript.TestScript, _ bool, args []string) {
	columns, err := strconv.Atoi(args[0])
	ts.Check(err)
	for line := range strings.SplitSeq(ts.ReadFile("stdout"), "\n") {
		if terminal.Width(line) > columns {
			ts.Fatalf("%q is wider than %d columns", line, columns)
		}
	}
}
