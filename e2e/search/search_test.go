// Package search_test drives ctx search as a user does.
package search_test

import (
	"testing"

	"github.com/git-ctx/ctx/internal/testkit/harness"
)

func TestScripts(t *testing.T) { harness.RunScripts(t, "testdata", nil) }
