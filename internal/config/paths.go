package config

import (
	"fmt"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/git-ctx/ctx/internal/redact/withhold"
)

// Paths is a list of patterns, written as in .gitignore.
type Paths = withhold.Patterns

func checkPathPattern(pattern string) error {
	if !doublestar.ValidatePattern(strings.TrimPrefix(pattern, "!")) {
		return fmt.Errorf("%q is not a valid path pattern", pattern)
	}
	return nil
}
