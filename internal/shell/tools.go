package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"
)

// other handles a program whose effect on files its arguments do not spell out.
func (w *walker) other(program string, args []word, in stream) stream {
	rest := args[1:]
	if inner, ok := innerOf(program, args, in); ok {
		return w.subshell(func() stream { return w.source(inner) })
	}
	if program == "apply_patch" || program == "applypatch" || len(rest) > 0 && strings.HasSuffix(rest[0].text, "-as-apply-patch") {
		w.hand(rest, in)
		return stream{{kind: opaque}}
	}
	if slices.Contains([]string{"python", "python3", "node", "ruby", "bun"}, program) {
		if source, ok := inline(rest, in, "-c", "-e"); ok {
			w.script(source)
			return outputOf(in, strings.Contains(source, "open(") || strings.Contains(source, "read"))
		}
	}
	w.imports = w.imports || isImporter(program)
	if isPassive(program) || isImporter(program) || checks(program, rest) {
		if isInterpreter(program) {
			w.runFile(Use, w.scriptFile(args)) // its name may say "fix"
		}
		return stream{{kind: opaque}}
	}
	w.creative = true
	if w.packageManager(program, rest) {
		return stream{{kind: generated}}
	}
	if name, ok := option(rest, "-o", "-O", "--out", "--output", "--outfile", "-out", "-output", "-destination"); ok && !name.isFlag() {
		isOutput := func(input word) bool { return w.resolve(input.text) == w.resolve(name.text) }
		if !slices.ContainsFunc(operands(rest, "-o", "-O", "--out", "--output", "--outfile"), isOutput) {
			output := w.target(Generate, name)
			output.Merges = true
			w.emit(output)
		}
	}
	if file := w.scriptFile(args); file != "" {
		w.runFile(Run, file)
	} else if generates(program, rest) {
		w.emit(Effect{Op: Run, Path: w.dir})
	}
	return outputOf(in, false)
}

// innerOf returns the command that a shell is given, among its words or as its input.
func innerOf(program string, args []word, in stream) (Command, bool) {
	texts := make([]string, len(args))
	for i, arg := range args {
		texts[i] = arg.text
	}
	if inner, ok := Inner(texts); ok && inner.Text != "-" {
		return inner, true
	}
	if _, isShell := Inner([]string{program, "-c", ""}); !isShell {
		return Command{}, false
	}
	text, ok := inline(args[1:], in)
	return Command{Text: text, Dialect: cmp.Or(DialectOf(program), POSIX)}, ok
}

// hand notes the patch that an agent's program gets, as its last word or as its input.
func (w *walker) hand(args []word, in stream) {
	text, _ := in.literal()
	if names := operands(args); len(names) > 0 {
		text = names[len(names)-1].text
	}
	if w.budget -= len(text) / 2; w.budget >= 0 && w.dir != "" && !strings.Contains(text, unknown) {
		w.Patches = append(w.Patches, Handed{w.dir, text})
	}
}

func isInterpreter(program string) bool {
	return slices.Contains([]string{"sh", "bash", "pwsh", "powershell", "python", "python3", "node", "ruby"}, program)
}

func (w *walker) runFile(op Op, file string) {
	if dialect := map[string]Dialect{".sh": POSIX, ".ps1": PowerShell}[path.Ext(file)]; dialect != "" {
		w.use(op, w.dir, file, func(w *walker, text string) { w.source(Command{Text: text, Dialect: dialect}) })
	} else if file != "" {
		w.use(op, w.dir, file, (*walker).script)
	}
}

// outputOf tells a program's own output from text that it may only pass on.
func outputOf(in stream, readsFiles bool) stream {
	if readsFiles || slices.ContainsFunc(in, func(p piece) bool { return p.kind == content || p.kind == difference || p.kind == opaque }) {
		return stream{{kind: opaque}}
	}
	return stream{{kind: generated}}
}

// isPassive reports whether a program only reads, passes on or lays out text.
func isPassive(program string) bool {
	return slices.Contains([]string{
		"ls", "head", "tail", "wc", "sort", "uniq", "cut", "tr", "awk", "jq", "yq", "diff", "cmp", "nl", "tac", "paste", "iconv",
		"expand", "unexpand", "fold", "column", "envsubst", "less", "more", "true", "false", ":", "[", "sleep", "mkdir", "touch", "chmod", "which", "stat", "file", "tree",
		"set", "exit", "return", "throw", "findstr", "wait", "watch", "ln",
		"black", "ruff", "isort", "yapf", "autopep8", "prettier", "biome", "goimports", "gofumpt", "rubocop", "dos2unix", "unix2dos",
		"jest", "mocha", "rspec", "tox", "nox", "phpunit", "mypy", "pre-commit", "lefthook",
	}, program)
}

// isImporter reports whether a program may put anyone's text into files.
func isImporter(program string) bool {
	return slices.Contains([]string{
		"gh", "glab", "jj", "rsync", "scp", "tar", "unzip", "pbpaste", "xclip", "wl-paste", "vi", "vim", "nvim", "nano", "code", "open",
	}, program)
}

// checks reports whether a command is a test, a linter, a formatter or a server.
func checks(program string, args []word) bool {
	if len(args) > 0 && slices.Contains([]string{"add", "install", "i", "get"}, args[0].text) {
		return false
	}
	return anyTerm(program, args, func(term string) bool {
		return slices.Contains([]string{"tests", "check", "vet", "clippy", "fix", "bench", "dev", "serve", "runserver"}, term) ||
			slices.ContainsFunc([]string{"test", "fmt", "format", "lint"}, func(end string) bool { return strings.HasSuffix(term, end) })
	})
}

// generates reports whether a command's name says that it makes files.
func generates(program string, args []word) bool {
	return anyTerm(program, args, func(term string) bool {
		return strings.HasPrefix(term, "gen") || strings.HasSuffix(term, "gen") ||
			slices.Contains([]string{"make", "build", "compile", "protoc", "stringer", "wire", "mockery", "swag", "makemigrations"}, term)
	})
}

// anyTerm tests the words in a program's name and in its first two operands,
// which name the task in "npm run test:unit".
func anyTerm(program string, args []word, test func(string) bool) bool {
	names, text := operands(args), program
	for _, name := range names[:min(2, len(names))] {
		text += " " + path.Base(name.text)
	}
	return slices.ContainsFunc(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }), test)
}

// scriptFile returns the source file of the program that a command runs, if any.
func (w *walker) scriptFile(args []word) string {
	names := operands(args)
	for _, name := range names[:min(3, len(names))] {
		switch path.Ext(name.text) {
		case ".sh", ".ps1", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".go":
			return w.resolve(name.text)
		}
	}
	return ""
}

// A manager is a package manager, and the files that it keeps.
type manager struct {
	program, manifest string
	locks             []string
}

var managers = []manager{
	{"go", "go.mod", []string{"go.sum", "go.work.sum"}},
	{"npm", "package.json", []string{"package-lock.json", "npm-shrinkwrap.json"}},
	{"yarn", "package.json", []string{"yarn.lock"}},
	{"pnpm", "package.json", []string{"pnpm-lock.yaml"}},
	{"bun", "package.json", []string{"bun.lock"}},
	{"cargo", "Cargo.toml", []string{"Cargo.lock"}},
	{"uv", "pyproject.toml", []string{"uv.lock"}},
	{"poetry", "pyproject.toml", []string{"poetry.lock"}},
	{"pdm", "pyproject.toml", []string{"pdm.lock"}},
	{"pipenv", "Pipfile", []string{"Pipfile.lock"}},
	{"bundle", "Gemfile", []string{"Gemfile.lock"}},
	{"composer", "composer.json", []string{"composer.lock"}},
	{"mix", "mix.exs", []string{"mix.lock"}},
	{"dart", "pubspec.yaml", []string{"pubspec.lock"}},
	{"flutter", "pubspec.yaml", []string{"pubspec.lock"}},
	{"pod", "Podfile", []string{"Podfile.lock"}},
}

// packageManager notes the effects of a command that changes dependencies, and
// reports whether it is one.
func (w *walker) packageManager(program string, args []word) bool {
	const maxParents = 3 // a workspace keeps its lock file at its top
	known := slices.IndexFunc(managers, func(m manager) bool { return m.program == program })
	words := operands(args)
	if len(words) > 1 && (words[0].text == "mod" || words[0].text == "pub") {
		words = words[1:]
	}
	if known < 0 || w.dir == "" || !changesDependencies(program, words) {
		return false
	}
	var names []string
	for _, name := range words[min(1, len(words)):] {
		if name = withoutVersion(name); len(name.text) > 1 && name.known() {
			names = append(names, name.text)
		}
	}
	for dir, n := w.dir, 0; n <= maxParents && dir != path.Dir(dir); dir, n = path.Dir(dir), n+1 {
		for _, lock := range managers[known].locks {
			w.emit(Effect{Op: Lock, Path: path.Join(dir, lock), Names: names})
		}
	}
	if names != nil {
		w.emit(Effect{Op: Declare, Path: path.Join(w.dir, managers[known].manifest), Names: names})
	}
	return true
}

func changesDependencies(program string, words []word) bool {
	if len(words) == 0 {
		return program == "yarn" || program == "bundle"
	}
	switch words[0].text {
	case "add", "get", "tidy", "download", "i", "update", "up", "upgrade", "remove", "uninstall", "rm", "require",
		"lock", "sync", "dedupe", "deps.get", "generate-lockfile":
		return true
	case "install":
		return program != "go" && program != "cargo"
	case "build":
		return program == "cargo"
	}
	return false
}

func withoutVersion(name word) word {
	if at := strings.IndexAny(name.text[min(1, len(name.text)):], "@=<>~[:"); at >= 0 {
		name.text = name.text[:at+1]
	}
	return name
}
