package slim

import (
	"path"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/shell"
	"github.com/git-ctx/ctx/internal/system/pathname"
)

// A Reach lists the paths whose text a call may hold, by how the call comes to
// them. They start at the repository's root. Any word that could be a path counts,
// so most name no file, and some are patterns.
type Reach struct {
	Named   []string // in its own words, or changed by it
	Written []string // given text that the call spells out
	Printed []string // read or shown
	Given   []string // handed to a program, whose error may quote them
	Told    []string // those of Given that come with text from the command, which the program may store

	Walks    bool // it shows files that it finds by itself
	Blind    bool // it shows files, and neither its words nor its output need say which
	Indirect bool // a pattern or a variable may stand for a file

	words []string // of a command, as spelled and as parsed
	roots pathname.Roots
	home  string
	dirs  []string
}

// ReachOf reads a call by the Roots and Home of the options.
func ReachOf(call *provenance.Call, opts Options) Reach { return newSlimmer(opts).reach(call) }

func (s *slimmer) reach(call *provenance.Call) Reach {
	summary := s.summarize(call)
	dirs := append(slices.Clone(summary.Dirs), call.Dir)
	slices.Sort(dirs)
	r := Reach{roots: s.roots, home: s.Home, dirs: slices.Compact(dirs)}
	r.Named = r.inside(provenance.Touched(call))
	for _, edit := range call.Edits {
		if !edit.Observed {
			r.Written = append(r.Written, r.inside([]string{edit.Path})...)
		}
	}
	switch call.Action {
	case provenance.ActionEdit:
		r.Written = append(r.Written, r.inside([]string{call.Target})...)
	case provenance.ActionRead:
		r.Printed = r.inside([]string{call.Target})
	case provenance.ActionCommand:
		r.addCommand(provenance.CommandOf(call), summary)
	default:
		r.Named = append(r.Named, r.PathsIn(call.Target)...)
	}
	// A reader keeps only the start and end of what a search found.
	r.Walks = r.Walks || call.Action == provenance.ActionSearch
	if call.Action != provenance.ActionCommand {
		r.Named = slices.Concat(r.Named, r.Written, r.Printed)
	}
	return r
}

func (r *Reach) addCommand(command shell.Command, summary shell.Summary) {
	for _, effect := range summary.Effects {
		if effect.Op != shell.Run && (effect.Text != "" || effect.Old != "" || effect.Filter != nil) {
			r.Written = append(r.Written, r.inside([]string{effect.Path})...)
		}
	}
	uses := usesOf(command)
	r.Named = append(r.Named, r.PathsIn(command.WithoutBodies(ellipsis))...)
	r.Written = append(r.Written, r.inside(r.resolve(uses.written))...)
	r.Printed, r.Given, r.Told = r.inside(r.resolve(uses.printed)), r.inside(r.resolve(uses.given)), r.inside(r.resolve(uses.told))
	r.Walks, r.Blind, r.words = uses.walks || uses.blind, uses.blind || uses.goesHome, append(pathWords(command.Text), uses.words...)
	r.Indirect = strings.ContainsAny(strings.ReplaceAll(command.Text, "$?", ""), "*?$") || hasAny(r.words, "find fd xargs Get-ChildItem")
}

// PathsIn returns each word of a text, such as the call's output, taken as a path.
func (r Reach) PathsIn(text string) []string { return r.inside(r.resolve(pathWords(text))) }

// resolve takes each word as a path from every folder in which the call worked.
func (r Reach) resolve(words []string) (names []string) {
	for _, word := range words {
		if word = r.expandHome(strings.ReplaceAll(word, `\`, "/")); pathname.IsAbsolute(word) {
			names = append(names, path.Clean(word))
			continue
		}
		// Diffs put a/ or b/ before a path from the root.
		names = append(names, strings.TrimPrefix(strings.TrimPrefix(word, "a/"), "b/"))
		for _, dir := range r.dirs {
			names = append(names, path.Join(dir, word))
		}
	}
	return names
}

func (r Reach) inside(names []string) (paths []string) {
	for _, name := range names {
		if relative, inside := r.roots.Relative(name); inside && relative != "." {
			paths = append(paths, relative)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (r Reach) expandHome(word string) string {
	first, rest, _ := strings.Cut(word, "/")
	switch {
	case r.home != "" && (first == "~" || first == "$HOME" || first == "${HOME}" || strings.EqualFold(first, "%USERPROFILE%")):
		return r.home + "/" + rest
	case first == "$PWD" || first == "${PWD}":
		return "./" + rest
	}
	return word
}

// ProgramOnly returns what stands for a command whose words may not be kept.
func ProgramOnly(command string) string {
	for word := range strings.FieldsSeq(command) {
		// In PowerShell, a command may start with the text itself.
		if end := strings.IndexAny(strings.TrimLeft(word, "("), `='"(@`); end >= 0 {
			word = strings.TrimLeft(word, "(")[:end]
		}
		if word = word[strings.LastIndexAny(word, `/\`)+1:]; word == "" || word == ellipsis {
			return ellipsis
		}
		return word + " " + ellipsis
	}
	return command
}
