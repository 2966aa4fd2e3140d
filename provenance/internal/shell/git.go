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
	case "checkout", "restore", "reset":
		w.imports = true
		w.each(Restore, discarded(verb, rest))
	case "add", "commit":
		w.stores = true
	case "stash":
		w.stores, w.imports = true, true
	case "status", "diff", "log", "rev-parse", "branch", "push", "tag":
	default:
		w.imports = true
	}
	return stream{{kind: opaque}}
}

// discarded returns the paths whose uncommitted changes a git command throws away.
func discarded(verb string, args []word) []word {
	if len(args) > 0 && args[0].text == "HEAD" {
		args = args[1:]
	}
	flags := slices.DeleteFunc(slices.Clone(args), func(arg word) bool {
		return !arg.isFlag() || slices.Contains([]string{"--", "-q", "--quiet", "--staged", "--worktree"}, arg.text)
	})
	names := operands(args)
	switch {
	case verb == "reset":
		if hasWord(args, "--hard") && (len(names) == 0 || names[0].text == "HEAD") {
			return []word{{text: "."}}
		}
	case len(flags) > 0 || len(names) == 0 || hasWord(args, "--staged") && !hasWord(args, "--worktree"):
	// Without "--", only a dot tells a file from a branch.
	case verb == "restore" || args[0].text == "--" || !hasWord(args, "--") && strings.Contains(names[0].text, "."):
		return names
	}
	return nil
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
