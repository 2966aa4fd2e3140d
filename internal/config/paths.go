package config

import (
	"fmt"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Paths is a list of patterns, written as in .gitignore.
type Paths []string

// Match reports whether the last pattern that covers a file, given by its path
// from the repository's root, selects it.
func (p Paths) Match(path string) bool {
	matched := false
	for _, pattern := range p {
		pattern, negated := strings.CutPrefix(pattern, "!")
		if covers(pattern, path) {
			matched = !negated
		}
	}
	return matched
}

func covers(pattern, path string) bool {
	pattern, onlyFolders := strings.CutSuffix(pattern, "/")
	if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
	return !onlyFolders && doublestar.MatchUnvalidated(pattern, path) || doublestar.MatchUnvalidated(pattern+"/**/*", path)
}

func checkPathPattern(pattern string) error {
	if !doublestar.ValidatePattern(strings.TrimPrefix(pattern, "!")) {
		return fmt.Errorf("%q is not a valid path pattern", pattern)
	}
	return nil
}
