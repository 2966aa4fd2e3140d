package provenance

import (
	"path"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/provenance/internal/shell"
)

// This file decides whether a call may hold the text of a file that must stay out
// of a note. It goes by words as well as by shell syntax, so that it also sees
// into scripts and into commands that do not parse.

// summarize reads a command with the home folder spelled out, which the shell
// package can only guess.
func (s *slimmer) summarize(call *Call) shell.Summary {
	if call.Action != ActionCommand || s.Home == "" || !strings.Contains(call.Target, "~") && !strings.Contains(call.Target, "HOME") {
		return summarize(call)
	}
	home := "'" + strings.ReplaceAll(s.Home, "'", `'\''`) + "'"
	spelled := strings.NewReplacer(" ~/", " "+home+"/", ">~/", ">"+home+"/", " ~ ", " "+home+" ", " ~;", " "+home+";")
	return shell.Summarize("HOME="+home+"\n"+spelled.Replace(call.Target+" "), call.Dir)
}

// concernsExcluded reports whether a call names or writes an excluded path.
func (s *slimmer) concernsExcluded(call *Call) bool {
	if s.Exclude == nil {
		return false
	}
	if call.Action == ActionRead || call.Action == ActionEdit {
		if s.excluded(call.Target) {
			return true
		}
	} else if s.names(call, withoutHeredocs(call.Target), s.excluded) {
		return true
	}
	return slices.ContainsFunc(Touched(call), s.excluded)
}

// excluded also covers a folder whose every file is excluded.
func (s *slimmer) excluded(name string) bool {
	relative, inside := s.roots.relative(name)
	return inside && relative != "." && (s.Exclude(relative) || s.Exclude(relative+"/\x00"))
}

// mayPrintGuarded reports whether a call's output may quote a file that is
// excluded, or is outside the repository.
func (s *slimmer) mayPrintGuarded(call *Call) bool {
	if s.Exclude != nil && (s.names(call, call.Output, s.excluded) || s.names(call, call.Target, s.excluded)) {
		return true
	}
	if call.Action != ActionCommand {
		return false
	}
	words := pathWords(call.Target)
	uses := func(programs ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(programs, word) })
	}
	if s.Exclude != nil && readsUnnamedFiles(call.Target, words, uses) || goesHome(call.Target) {
		return true
	}
	prints := uses("cat", "head", "tail", "less", "nl", "grep", "rg", "sed", "awk", "cut", "sort", "jq", "diff")
	return s.names(call, call.Target, func(name string) bool {
		if s.inside(name) || strings.Contains(name+"/", "/bin/") || strings.HasPrefix(name, "/dev/") {
			return false
		}
		// A file that the command names twice is its own scratch file.
		return s.private(name) || prints && isDataPath(name) && strings.Count(call.Target, name) == 1
	})
}

// readsUnnamedFiles reports whether a command picks its files by a pattern, a
// variable or a walk, so that its words do not say which.
func readsUnnamedFiles(command string, words []string, uses func(...string) bool) bool {
	isRecursive := func(word string) bool {
		return word == "--recursive" || strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--") && strings.ContainsAny(word, "rR")
	}
	return strings.ContainsAny(strings.ReplaceAll(command, "$?", ""), "*?$") || uses("rg", "ag", "ack", "find", "fd", "xargs") ||
		uses("git") && uses("diff", "show", "log", "grep") || uses("grep", "diff") && slices.ContainsFunc(words, isRecursive)
}

// goesHome reports whether a command has a cd with no folder.
func goesHome(command string) bool {
	simple := strings.FieldsFunc(command, func(r rune) bool { return strings.ContainsRune("\n;&|()", r) })
	return slices.ContainsFunc(simple, func(text string) bool { return strings.TrimSpace(text) == "cd" })
}

// isDataPath tells a path where data is kept from a pattern such as /error/.
func isDataPath(name string) bool {
	top, rest, _ := strings.Cut(strings.TrimPrefix(name, "/"), "/")
	return rest != "" && slices.Contains([]string{"tmp", "var", "opt", "data", "media", "run", "private", "proc"}, top)
}

// names reports whether any word of a text, taken as a path from any folder in
// which a call worked, passes a test.
func (s *slimmer) names(call *Call, text string, test func(name string) bool) bool {
	dirs := append(s.summarize(call).Dirs, call.Dir)
	slices.Sort(dirs)
	dirs = slices.Compact(dirs)
	return slices.ContainsFunc(pathWords(text), func(word string) bool {
		if word = s.expandHome(word); isAbsolute(word) {
			return test(path.Clean(word))
		}
		// Diffs put a/ or b/ before a path from the root.
		if fromRoot := strings.TrimPrefix(strings.TrimPrefix(word, "a/"), "b/"); test(fromRoot) {
			return true
		}
		return slices.ContainsFunc(dirs, func(dir string) bool { return test(path.Join(dir, word)) })
	})
}

func (s *slimmer) expandHome(word string) string {
	first, rest, _ := strings.Cut(word, "/")
	switch {
	case s.Home != "" && (first == "~" || first == "$HOME" || first == "${HOME}"):
		return s.Home + "/" + rest
	case first == "$PWD" || first == "${PWD}":
		return "./" + rest
	}
	return word
}

// pathWords returns each part of a text that could be a path, once: its words,
// and its quoted or escaped phrases, since a path may have spaces.
func pathWords(text string) []string {
	const escapedSpace = "\uE000"
	words := strings.FieldsFunc(strings.ReplaceAll(text, `\ `, escapedSpace), func(r rune) bool {
		return r <= ' ' || strings.ContainsRune("\"'`:;,=()<>|&", r)
	})
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, escapedSpace, " ")
	}
	for _, quote := range []string{`"`, `'`} {
		for i, phrase := range strings.Split(text, quote) {
			if i%2 == 1 && strings.Contains(phrase, " ") && !strings.Contains(phrase, "\n") {
				words = append(words, phrase)
			}
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}
