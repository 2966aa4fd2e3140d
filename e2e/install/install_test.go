// Package install_test drives ctx init, uninstall, status and demo.
package install_test

import (
	"testing"

	"github.com/git-ctx/ctx/internal/testkit/harness"
)

func TestScripts(t *testing.T) { harness.RunScripts(t, "testdata", nil) }
