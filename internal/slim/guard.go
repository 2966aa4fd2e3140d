package slim

import (
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/shell"
)

// This file decides whether a call may hold the text of a file that is excluded, or
// is outside the repository.

// summarize reads a command with the home folder spelled out, which the shell
// package can only guess.
func (s *slimmer) summarize(call *provenance.Call) shell.Summary {
	if call.Action != provenance.ActionCommand {
		return shell.Summary{}
	}
	command := provenance.CommandOf(call)
	command.Home = s.Home
	return command.Summarize()
}

// concernsExcluded reports whether a call names or writes an excluded path.
func (s *slimmer) concernsExcluded(call *provenance.Call) bool {
	return s.Exclude != nil && slices.ContainsFunc(s.reach(call).Named, s.excluded)
}

// excluded also covers a folder whose every file is excluded.
func (s *slimmer) excluded(name string) bool { return s.Exclude(name) || s.Exclude(name+"/\x00") }

// mayPrintGuarded reports whether a call's output may quote such a file.
func (s *slimmer) mayPrintGuarded(call *provenance.Call) bool {
	reach := s.reach(call)
	if s.Exclude != nil && (reach.Walks || reach.Indirect || slices.ContainsFunc(reach.PathsIn(call.Target+"\n"+call.Output), s.excluded)) {
		return true
	}
	if call.Action != provenance.ActionCommand {
		return false
	}
	prints := hasAny(reach.words, printers)
	return reach.Blind || slices.ContainsFunc(reach.resolve(reach.words), func(name string) bool {
		if s.inside(name) || strings.Contains(name+"/", "/bin/") || strings.HasPrefix(name, "/dev/") {
			return false
		}
		// A file that the command names twice is its own scratch file.
		return s.private(name) || prints && isDataPath(name) && strings.Count(call.Target, name) == 1
	})
}

// isDataPath tells a path where data is kept from a pattern such as /error/.
func isDataPath(name string) bool {
	top, rest, _ := strings.Cut(strings.TrimPrefix(name, "/"), "/")
	return rest != "" && slices.Contains([]string{"tmp", "var", "opt", "data", "media", "run", "private", "proc"}, top)
}
