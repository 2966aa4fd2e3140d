//go:build integration

package rewrite_test

import (
	"testing"

	"github.com/git-ctx/ctx/internal/testkit/harness"
)

// TestFilterRepo needs git-filter-repo.
func TestFilterRepo(t *testing.T) { harness.RunScripts(t, "testdata/filter-repo", commands()) }

// TestJujutsu needs jj.
func TestJujutsu(t *testing.T) { harness.RunScripts(t, "testdata/jj", commands()) }
