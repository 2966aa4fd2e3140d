package shell

import (
	"cmp"
	"slices"
	"strings"
)

// listFiles stands for the files below some folders whose names fit a pattern.
func listFiles(folders, patterns []word) stream {
	if len(folders) == 0 {
		folders = []word{{text: "."}}
	}
	if len(patterns) == 0 {
		return stream{{kind: listing, names: folders}}
	}
	var names []word
	for _, folder := range folders[:min(len(folders), maxDepth)] {
		for _, pattern := range patterns[:min(len(patterns), maxDepth)] {
			names = append(names, word{text: folder.text + "/**/" + pattern.text, glob: true})
		}
	}
	return stream{{kind: listing, names: names}}
}

func (w *walker) find(args []word) stream {
	var patterns []word
	if pattern, ok := option(args, "-name"); ok && !hasWord(args, "-o", "-not", "!") {
		patterns = append(patterns, pattern)
	}
	found := listFiles(args[:cmp.Or(slices.IndexFunc(args, word.isFlag)+1, len(args)+1)-1], patterns)
	if at := slices.IndexFunc(args, func(arg word) bool { return arg.text == "-exec" }); at >= 0 {
		return w.xargs(args[at+1:], found)
	}
	return found
}

func (w *walker) grep(program string, args []word, in stream) stream {
	lists := slices.ContainsFunc(args, func(arg word) bool {
		return arg.text == "--files-with-matches" || arg.isFlag() && arg.text[1] != '-' && strings.Contains(arg.text, "l")
	})
	names := operands(args, "--include", "-g", "-t")
	switch {
	case in.files() != nil:
		return in
	case !lists || len(names) == 0 || program == "grep" && len(names) == 1 && in != nil:
		return stream{{kind: opaque}}
	}
	if pattern, ok := option(args, "--include", "-g"); ok {
		return listFiles(names[1:], []word{pattern})
	}
	return listFiles(names[1:], nil)
}

// xargs follows only editors: their lines can be checked against the commit,
// while nothing tells which of the listed files another program really got.
func (w *walker) xargs(args []word, in stream) stream {
	at := slices.IndexFunc(args, func(arg word) bool { return arg.text == "sed" || arg.text == "gsed" || arg.text == "perl" })
	if at < 0 || in.files() == nil {
		return stream{{kind: opaque}}
	}
	command := slices.DeleteFunc(slices.Clone(args[at:]), func(arg word) bool { return arg.text == "{}" || arg.text == "+" || arg.text == ";" })
	return w.call(append(command, in.files()...), nil)
}
