package shell

import (
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/system/lines"
)

func (w *walker) git(args []word, in stream) stream {
	defer func(dir string) { w.dir = dir }(w.dir)
	for len(args) > 1 && args[0].isFlag() {
		if args[0].text == "-C" {
			w.dir = w.resolve(args[1].text)
		} else if tree, ok := option(args[:2], "--work-tree"); ok {
			w.dir = w.resolve(tree.text)
		}
		if args[0].text == "-C" || args[0].text == "-c" {
			args = args[1:]
		}
		args = args[1:]
	}
	if len(args) == 0 {
		return nil
	}
	verb, rest := args[0].text, args[1:]
	if (verb == "mv" || verb == "rm") && hasWord(rest, "-n", "--dry-run") {
		return nil
	}
	switch verb {
	case "mv":
		w.transfer(Move, rest)
	case "rm":
		defer func(unsure bool) { w.unsure = unsure }(w.unsure)
		w.unsure = w.unsure || hasWord(rest, "--cached") // the file stays, and may be added again
		w.each(Remove, operands(rest))
	case "diff":
		return stream{{kind: difference}}
	case "rev-parse":
		// An agent nearly always starts at the top.
		if hasWord(rest, "--show-toplevel") && w.dir == w.start {
			return w.printDir()
		}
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
		w.Stores = true
	case "stash":
		w.Stores, w.imports = true, true
	case "status", "log", "branch", "push", "tag":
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
		if hasWord(args, "--hard") {
			return []word{{text: "."}}
		}
	case len(flags) > 0 || len(names) == 0 || hasWord(args, "--staged") && !hasWord(args, "--worktree"):
	// Without "--", only a dot tells a file from a branch.
	case verb == "restore" || args[0].text == "--" || !hasWord(args, "--") && strings.Contains(names[0].text, "."):
		return names
	}
	return nil
}

// patch notes the hunks of a unified diff that the command applies.
func (w *walker) patch(args []word, in stream) {
	if names := operands(args); in == nil && len(names) > 0 {
		in = stream{w.read(names[len(names)-1])}
	}
	switch diff, spelt := in.literal(); {
	case hasWord(args, "--check", "--dry-run"):
	case hasWord(args, "-R", "--reverse"):
		w.imports = true
	case spelt:
		w.creative = true
		w.hunks(diff)
	default:
		if w.imports = true; len(in) == 1 && in[0].isFile() {
			w.use(Use, w.dir, in[0].text, (*walker).hunks)
		}
	}
}

// hunks does not trust a diff's counts, which a model often gets wrong.
func (w *walker) hunks(diff string) {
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
