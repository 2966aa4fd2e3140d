package shell

import (
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/shell/script"
	"github.com/git-ctx/ctx/internal/shell/sed"
	"github.com/git-ctx/ctx/internal/system/lines"
)

// An editor is a command line of sed or perl.
type editor struct {
	options sed.Options
	scripts []string
	files   []word
	inPlace bool
}

func (w *walker) sed(args []word, in stream) stream {
	var e editor
	for i := 0; i < len(args); i++ {
		switch arg := args[i].text; {
		case strings.HasPrefix(arg, "--in-place"):
			e.inPlace = true
		case arg == "--regexp-extended":
			e.options.Dialect = sed.Extended
		case strings.HasPrefix(arg, "--expression="):
			e.scripts = append(e.scripts, strings.TrimPrefix(arg, "--expression="))
		case strings.HasPrefix(arg, "--"):
		case args[i].isFlag():
			letters, suffix, inPlace := strings.Cut(arg[1:], "i")
			e.inPlace = e.inPlace || inPlace
			e.options.Quiet = e.options.Quiet || strings.Contains(letters, "n")
			e.options.Whole = e.options.Whole || strings.Contains(letters, "z")
			if strings.ContainsAny(letters, "Er") {
				e.options.Dialect = sed.Extended
			}
			if i+1 == len(args) {
				break
			}
			if next := args[i+1].text; strings.HasSuffix(letters, "e") {
				e.scripts, i = append(e.scripts, next), i+1
			} else if inPlace && suffix == "" && (next == "" || next[0] == '.') {
				i++ // BSD's sed takes the backup's suffix as a word of its own
			}
		default:
			e.files = append(e.files, args[i])
		}
	}
	if len(e.scripts) == 0 && len(e.files) > 0 {
		e.scripts, e.files = []string{e.files[0].text}, e.files[1:]
	}
	return w.edit(e, in)
}

func (w *walker) perl(args []word, in stream) stream {
	e, loops := editor{options: sed.Options{Dialect: sed.Perl}}, false
	for i := 0; i < len(args); i++ {
		if !args[i].isFlag() {
			e.files = append(e.files, args[i])
			continue
		}
		letters, _, inPlace := strings.Cut(args[i].text[1:], "i")
		e.inPlace, loops = e.inPlace || inPlace, loops || strings.Contains(letters, "p")
		e.options.Whole = e.options.Whole || strings.Contains(letters, "0")
		if strings.HasSuffix(strings.ToLower(letters), "e") && i+1 < len(args) {
			e.scripts, i = append(e.scripts, args[i+1].text), i+1
		}
	}
	if !loops {
		return stream{{kind: opaque}}
	}
	return w.edit(e, in)
}

func (w *walker) edit(e editor, in stream) stream {
	w.creative = w.creative || e.inPlace
	text := strings.Join(e.scripts, "\n")
	program, err := sed.Parse(text, e.options)
	if err != nil || strings.Contains(text, unknown) {
		w.readsInto(e, text)
		return stream{{kind: opaque}}
	}
	if e.inPlace {
		for _, name := range e.files {
			effect := w.target(Filter, name)
			effect.Filter = program.Run
			w.emit(effect)
		}
		return nil
	}
	in = w.cat(e.files, in)
	if text, ok := in.literal(); ok {
		output := strings.Join(program.Run(lines.Split(text)), "\n") + "\n"
		if w.budget -= len(output); w.budget >= 0 {
			return spell(output)
		}
	} else if len(in) == 1 && in[0].isFile() {
		return stream{{kind: content, text: in[0].text, filter: program.Run}}
	}
	return stream{{kind: opaque}}
}

// readsInto notes the file that a script such as "3r FILE" inserts.
func (w *walker) readsInto(e editor, script string) {
	at := strings.LastIndex(script, "r ")
	if at < 1 || !e.inPlace || !strings.ContainsAny(script[at-1:at], "0123456789$/ ") {
		return
	}
	if file := w.resolve(strings.TrimSpace(script[at+1:])); file != "" && !strings.ContainsAny(file, " \n") {
		for _, name := range e.files {
			w.insertFile(w.resolve(name.text), file)
		}
	}
}

// inline returns the program that an interpreter is given, if not in a file.
func inline(args []word, in stream, flags ...string) (string, bool) {
	for i, arg := range args {
		if slices.Contains(flags, arg.text) && i+1 < len(args) {
			return args[i+1].text, true
		}
	}
	if names := operands(args); len(names) > 0 && names[0].text != "-" {
		return "", false
	}
	return in.literal()
}

// script notes what an inline Python, JavaScript or Ruby program does.
func (w *walker) script(source string) {
	if !script.Writes(source) {
		return
	}
	w.creative = true
	edits := script.Edits(source)
	for _, edit := range edits {
		for i, name := range edit.Paths {
			effect := Effect{Op: Replace, Path: w.resolve(name), Old: edit.Old, Text: edit.New, Once: edit.Once, Likely: i == len(edit.Paths)-1}
			if edit.Old == "" {
				effect.Op = Insert
			}
			w.emit(effect)
		}
	}
	if !slices.ContainsFunc(edits, func(edit script.Edit) bool { return edit.Old != "" }) {
		w.emit(Effect{Op: Run, Path: w.dir, Text: source})
	}
}
