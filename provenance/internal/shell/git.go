package shell

import (
	"slices"
	"strings"

	"github.com/git-ctx/ctx/provenance/internal/lines"
)

func (w *walker) git(args []word, in stream) stream {
	defer func(dir string) { w.dir = dir }(w.dir)
	for len(args) > 1 && args[0].isFlag() {
		if args[0].text == "-C" {
			w.dir = w.resolve(args[1].text)
		}
		if args[0].text == "-C" || args[0].text == "-c" {
			args = args[1:]
		}
		args = args[1:]
	}
	if len(args) == 0 {
		return nil
	}
	switch verb, rest := args[0].text, args[1:]; verb {
	case "mv":
		w.transfer(Move, rest)
	case "rm":
		w.each(Remove, operands(rest))
	case "apply":
		w.patch(rest, in)
	case "grep":
		return w.grep("rg", rest, nil)
	case "ls-files":
		return listFiles(nil, operands(rest))
	case "checkout", "restore":
		w.imports = true
		if len(rest) > 0 && (rest[0].text == "--" || verb == "restore" && !slices.ContainsFunc(rest, word.isFlag)) {
			w.each(Restore, operands(rest))
		}
	case "add", "commit", "status", "diff", "log", "rev-parse", "branch", "push", "tag":
	default:
		w.imports = true
	}
	return stream{{kind: opaque}}
}

// patch notes the hunks of a unified diff that the command spells out. It does
// not trust their counts, which a model often gets wrong.
func (w *walker) patch(args []word, in stream) {
	diff, ok := in.literal()
	if !ok || hasWord(args, "-R", "--reverse") {
		w.imports = true
		return
	}
	if hasWord(args, "--check", "--dry-run") {
		return
	}
	w.creative = true
	var file string
	var before, after strings.Builder
	all := append(lines.Split(diff), "@@")
	for i, line := range all {
		switch {
		case strings.HasPrefix(line, "--- ") && strings.HasPrefix(all[i+1], "+++ "):
		case strings.HasPrefix(line, "+++ ") || strings.HasPrefix(line, "@@"):
			if before.Len()+after.Len() > 0 {
				w.emit(Effect{Op: Patch, Path: w.resolve(file), Old: before.String(), Text: after.String()})
			}
			before.Reset()
			after.Reset()
			if name, header := strings.CutPrefix(line, "+++ "); header {
				name, _, _ = strings.Cut(name, "\t")
				file = strings.TrimPrefix(name, "b/")
			}
		case line == "" || line[0] == ' ':
			before.WriteString(strings.TrimPrefix(line, " ") + "\n")
			after.WriteString(strings.TrimPrefix(line, " ") + "\n")
		case line[0] == '-':
			before.WriteString(line[1:] + "\n")
		case line[0] == '+':
			after.WriteString(line[1:] + "\n")
		}
	}
}
