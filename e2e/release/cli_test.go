// Package release_test checks what a release ships.
package release_test

import (
	"testing"

	"github.com/git-ctx/ctx/internal/testkit/harness"
)

func TestVersionAndCompletion(t *testing.T) { harness.RunScripts(t, "testdata/cli", nil) }
