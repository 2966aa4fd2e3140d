package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/git-ctx/ctx/internal/system/pathname"
)

// unknown stands in a word for a part that only running the command would give.
const unknown = "\x00"

type word struct {
	text  string
	glob  bool
	bare  bool   // it is neither quoted nor computed
	value stream // what a substitution put out
}

func (wd word) known() bool { return !strings.Contains(wd.text, unknown) }

func (wd word) isFlag() bool { return len(wd.text) > 1 && wd.text[0] == '-' }

func (w *walker) words(words []*syntax.Word) []word {
	var all []word
	for _, source := range words {
		if found := w.listed(source); found != nil {
			all = append(all, found...)
		} else {
			all = append(all, w.word(source))
		}
	}
	return all
}

// listed returns the files that a word such as $(grep -rl x .) stands for.
func (w *walker) listed(source *syntax.Word) []word {
	if substitution, ok := source.Parts[0].(*syntax.CmdSubst); ok && len(source.Parts) == 1 && w.dialect == POSIX {
		return w.substitute(substitution).files()
	}
	return nil
}

func (w *walker) substitute(substitution *syntax.CmdSubst) stream {
	last := w.lastStart
	defer func() { w.lastStart = last }()
	if w.dialect == PowerShell {
		return w.list(substitution.Stmts, nil)
	}
	return w.subshell(func() stream { return w.list(substitution.Stmts, nil) })
}

// escapes lists what a backslash escapes in each kind of text; empty is anything.
const (
	bareEscapes    = ""
	quotedEscapes  = "$`\"\\\n"
	heredocEscapes = "$`\\\n"
)

func (w *walker) word(source *syntax.Word) word {
	return w.expand(source.Parts, bareEscapes)
}

func (w *walker) expand(parts []syntax.WordPart, escapes string) word {
	var text strings.Builder
	glob := false
	for _, part := range parts {
		piece := w.part(part, escapes)
		if w.budget -= len(piece.text); w.budget < 0 {
			return word{text: unknown}
		}
		if len(parts) == 1 && escapes == bareEscapes {
			return piece
		}
		text.WriteString(piece.text)
		glob = glob || piece.glob
	}
	return word{text: text.String(), glob: glob}
}

func (w *walker) part(part syntax.WordPart, escapes string) word {
	switch p := part.(type) {
	case *syntax.Lit:
		glob := escapes == bareEscapes && (strings.ContainsAny(p.Value, "*?") || strings.Contains(p.Value, "{") && strings.Contains(p.Value, ","))
		return word{text: unquote(p.Value, escapes), glob: glob, bare: true}
	case *syntax.SglQuoted:
		if p.Dollar {
			return word{text: unescape(p.Value)}
		}
		return word{text: p.Value}
	case *syntax.DblQuoted:
		return w.expand(p.Parts, quotedEscapes)
	case *syntax.ParamExp:
		if p.Param != nil && p.Exp == nil && p.Repl == nil && p.Slice == nil && p.Index == nil && !p.Length && !p.Excl {
			value := w.variable(p.Param.Value)
			value.bare = false
			return value
		}
	case *syntax.CmdSubst:
		out := w.substitute(p)
		switch text, ok := out.literal(); {
		case !ok:
			return word{text: unknown, value: out}
		case w.dialect == PowerShell:
			return word{text: strings.TrimSuffix(text, "\n"), value: out}
		default:
			return word{text: strings.TrimRight(text, "\n")}
		}
	}
	return word{text: unknown}
}

func (w *walker) variable(name string) word {
	switch value, set := w.vars[name]; {
	case set:
		return value
	case name == "HOME":
		return word{text: "~"}
	case name == "PWD" && w.dir != "":
		return word{text: w.dir}
	}
	return word{text: unknown}
}

// unquote removes the backslashes that the shell would.
func unquote(text, escapes string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (escapes == bareEscapes || strings.IndexByte(escapes, text[i+1]) >= 0) {
			if i++; text[i] == '\n' {
				continue
			}
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

// unescape interprets the escapes of printf and echo -e.
func unescape(text string) string {
	return strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\t`, "\t", `\r`, "\r", `\"`, `"`, `\'`, `'`).Replace(text)
}

// resolve returns the absolute form of a path, or "" if it is unknown.
func (w *walker) resolve(name string) string {
	switch name = w.slashed(name); {
	case name == "" || strings.Contains(name, unknown) || strings.HasPrefix(name, "/dev/"):
		return ""
	case name == "~" || strings.HasPrefix(name, "~/"):
		return w.inHome(name[1:])
	case pathname.HasDrive(w.start) && len(name) > 2 && name[0] == '/' && name[2] == '/':
		return pathname.Resolve("", name[1:2]+":"+name[2:]) // as Git for Windows spells C:/
	case pathname.IsAbsolute(name):
		return pathname.Resolve(w.start, name)
	case w.dir == "":
		return ""
	}
	return pathname.Resolve(w.dir, name)
}

func (w *walker) slashed(name string) string {
	if w.dialect == PowerShell || pathname.IsWindows(w.start) {
		return pathname.Slashed(name)
	}
	return name
}

// inHome finds the home folder among those that the command started below.
func (w *walker) inHome(rest string) string {
	if w.home != "" {
		return path.Clean(w.home + rest)
	}
	folders := strings.Split(w.start, "/")
	first, _, _ := strings.Cut(strings.TrimPrefix(rest, "/"), "/")
	depth := slices.Index(folders, first)
	if depth < 2 && len(folders) > 2 && (folders[1] == "home" || folders[1] == "Users") {
		depth = 3
	}
	if depth < 2 {
		return ""
	}
	return path.Clean(strings.Join(folders[:depth], "/") + rest)
}

// target returns an effect on the files that a word names.
func (w *walker) target(op Op, name word) Effect {
	name.text = w.slashed(name.text)
	wild := strings.IndexAny(name.text, "*?{")
	if !name.glob || wild < 0 {
		return Effect{Op: op, Path: w.resolve(name.text)}
	}
	cut := strings.LastIndexByte(name.text[:wild], '/') + 1
	return Effect{Op: op, Path: w.resolve(name.text[:cut] + "."), Glob: name.text[cut:]}
}

// operands returns the words that are not flags, nor values of the flags listed.
func operands(args []word, valued ...string) []word {
	var found []word
	for i := 0; i < len(args); i++ {
		switch {
		case args[i].text == "--":
			return append(found, args[i+1:]...)
		case slices.Contains(valued, args[i].text):
			i++
		case !args[i].isFlag():
			found = append(found, args[i])
		}
	}
	return found
}

// option returns the value of the first of the named flags that is there.
func option(args []word, names ...string) (word, bool) {
	for i, arg := range args {
		name, value, joined := strings.Cut(arg.text, "=")
		switch {
		case !slices.Contains(names, name):
		case joined:
			return word{text: value, glob: arg.glob}, true
		case i+1 < len(args):
			return args[i+1], true
		}
	}
	return word{}, false
}

func hasWord(args []word, texts ...string) bool {
	return slices.ContainsFunc(args, func(arg word) bool { return slices.Contains(texts, arg.text) })
}
