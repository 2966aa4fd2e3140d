package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/system/pathname"
)

// call notes what one program does, and returns its output.
func (w *walker) call(args []word, in stream) stream {
	if w.dialect == PowerShell {
		if out, ok := w.builtIn(args[0].text, args[1:], in); ok {
			return out
		}
	}
	if args = unwrap(args); len(args) == 0 {
		return nil
	}
	program, rest := ProgramName(args[0].text), args[1:]
	if program != "cd" && program != "pushd" {
		w.notePlaces(rest)
	}
	switch program {
	case "cd", "pushd", "popd":
		w.changeDir(rest, program == "popd")
	case "pwd":
		return w.printDir()
	case "echo":
		return echo(rest)
	case "printf":
		return printf(rest)
	case "cat":
		return w.cat(rest, in)
	case "tee":
		for _, name := range operands(rest) {
			w.save(in, name, hasWord(rest, "-a", "--append"))
		}
		return in
	case "cp":
		w.transfer(Copy, rest)
	case "mv":
		w.transfer(Move, rest)
	case "rm", "unlink":
		w.each(Remove, operands(rest))
	case "git":
		return w.git(rest, in)
	case "patch":
		w.patch(rest, in)
	case "sed", "gsed":
		return w.sed(rest, in)
	case "perl":
		return w.perl(rest, in)
	case "find":
		return w.find(rest)
	case "grep", "rg":
		return w.grep(program, rest, in)
	case "xargs":
		return w.xargs(rest, in)
	default:
		return w.other(program, args, in)
	}
	return nil
}

func (w *walker) notePlaces(args []word) {
	if len(w.Dirs) == 0 || w.Dirs[len(w.Dirs)-1] != w.dir {
		w.Dirs = append(w.Dirs, w.dir)
	}
	for _, arg := range args {
		if w.mention != nil {
			w.mention(w.resolve(arg.text))
		}
		if arg.text = w.slashed(arg.text); strings.IndexAny(arg.text, "/~") != 0 && !strings.HasPrefix(arg.text, "..") && !pathname.HasDrive(arg.text) {
			continue
		}
		if name := w.resolve(arg.text); name != "" && len(w.Named) < maxEffects {
			w.Named = append(w.Named, name)
		}
	}
}

// unwrap drops the programs that only run another.
func unwrap(args []word) []word {
	for len(args) > 1 {
		switch name, second := ProgramName(args[0].text), args[1].text; {
		case name == "timeout" || second == "run" && (name == "uv" || name == "poetry" || name == "pipenv") ||
			second == "exec" && (name == "bundle" || name == "pnpm" || name == "npm") || second == "-m" && strings.HasPrefix(name, "python"):
			args = args[2:]
		case slices.Contains([]string{"sudo", "env", "command", "exec", "nohup", "nice", "npx", "bunx", "uvx"}, name) ||
			args[0].isFlag() || strings.Contains(args[0].text, "="):
			args = args[1:]
		default:
			return args
		}
	}
	return args
}

func (w *walker) changeDir(args []word, back bool) {
	switch names := operands(args); {
	case back || hasWord(names, "-"):
		w.dir, w.left = w.left, ""
	case len(names) == 1 && !names[0].glob:
		w.dir, w.left = w.resolve(names[0].text), w.dir
	default:
		w.dir, w.left = "", w.dir
	}
}

func (w *walker) printDir() stream {
	if w.dir == "" {
		return stream{{kind: opaque}}
	}
	return spell(w.dir + "\n")
}

func echo(args []word) stream {
	end, escapes := "\n", false
	for ; len(args) > 0 && args[0].isFlag() && strings.Trim(args[0].text[1:], "neE") == ""; args = args[1:] {
		if strings.Contains(args[0].text, "n") {
			end = ""
		}
		escapes = escapes || strings.Contains(args[0].text, "e")
	}
	texts := make([]string, len(args))
	for i, arg := range args {
		if texts[i] = arg.text; escapes {
			texts[i] = unescape(arg.text)
		}
	}
	return spell(strings.Join(texts, " ") + end)
}

func printf(args []word) stream {
	if len(args) > 0 && args[0].text == "--" {
		args = args[1:]
	}
	if len(args) == 0 {
		return nil
	}
	var out strings.Builder
	format, values := unescape(args[0].text), args[1:]
	for {
		left := len(values)
		for rest := format; rest != ""; {
			text, verb, found := strings.Cut(rest, "%")
			out.WriteString(text)
			switch rest = verb[min(1, len(verb)):]; {
			case !found:
			case strings.HasPrefix(verb, "%"):
				out.WriteByte('%')
			case verb == "" || !strings.Contains("sdb", verb[:1]):
				return stream{{kind: opaque}}
			case len(values) > 0 && verb[0] == 'b':
				out.WriteString(unescape(values[0].text))
				values = values[1:]
			case len(values) > 0:
				out.WriteString(values[0].text)
				values = values[1:]
			}
		}
		if len(values) == 0 || len(values) == left || out.Len() > maxCommand {
			return spell(out.String())
		}
	}
}

func (w *walker) cat(args []word, in stream) (out stream) {
	names := operands(args)
	if len(names) == 0 {
		return in
	}
	for _, name := range names {
		if name.text == "-" {
			out, in = append(out, in...), nil
		} else {
			out = append(out, w.read(name))
		}
	}
	return out
}

func (w *walker) each(op Op, names []word) {
	for _, name := range names {
		w.emit(w.target(op, name))
	}
}

func (w *walker) transfer(op Op, args []word) {
	names := operands(args, "-t")
	if folder, ok := option(args, "-t", "--target-directory"); ok {
		names = append(names, word{text: folder.text + "/"})
	}
	if len(names) < 2 {
		return
	}
	w.imports = true // what appears in the new place is not the command's own text
	sources, destination := names[:len(names)-1], w.slashed(names[len(names)-1].text)
	for _, source := range sources {
		to := destination
		if len(sources) > 1 || strings.HasSuffix(to, "/") || to == "." {
			to = path.Join(to, path.Base(w.slashed(source.text)))
		}
		if from := w.resolve(source.text); from != "" && !source.glob {
			w.emit(Effect{Op: op, Path: w.resolve(to), From: from})
		}
	}
}
