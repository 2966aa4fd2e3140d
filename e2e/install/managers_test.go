//go:build integration

package install_test

import (
	"testing"

	"github.com/git-ctx/ctx/internal/testkit/harness"
)

// TestHookManagers needs husky, lefthook, pre-commit and git-lfs.
func TestHookManagers(t *testing.T) { harness.RunScripts(t, "testdata/managers", nil) }
