package config

import (
	"fmt"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/git-ctx/ctx/internal/disk"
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

// MatchIn is [Paths.Match] for a work tree, where a symbolic link may lead to the file.
func (p Paths) MatchIn(workTree string) func(path string) bool {
	if len(p) == 0 || workTree == "" {
		return p.Match
	}
	links := &disk.Links{Root: workTree}
	return func(path string) bool {
		target, isLinked := links.Follow(path)
		return p.Match(path) || isLinked && p.Match(target)
	}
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
