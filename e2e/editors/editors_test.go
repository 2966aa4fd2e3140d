//go:build integration

package editors_test

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-ctx/ctx/internal/testkit/harness"
)

// TestEditors needs nvim 0.11 or later on PATH. It uses the set-up that ships.
func TestEditors(t *testing.T) {
	root := harness.Root(t)
	harness.RunScripts(t, "testdata/editors", map[string]harness.Command{
		"checkout": func(ts *testscript.TestScript, _ bool, args []string) { ts.Setenv(args[0], root) },
	})
}
