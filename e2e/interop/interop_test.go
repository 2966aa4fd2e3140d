// Package interop_test drives what ctx offers to other programs.
package interop_test

import (
	"testing"

	"github.com/git-ctx/ctx/internal/harness"
)

func TestScripts(t *testing.T) {
	harness.RunScripts(t, "testdata", nil)
}
