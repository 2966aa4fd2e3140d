package provenance

import (
	"cmp"
	"slices"

	"github.com/git-ctx/ctx/internal/shell"
)

// Touched returns the absolute paths that a call may have written or removed,
// shell commands included. A path may be a folder, which stands for any file
// below it.
func Touched(call *Call) []string {
	var paths []string
	for _, edit := range call.Edits {
		paths = append(paths, edit.Path, edit.From)
	}
	for _, effect := range summarize(call).Effects {
		if paths = append(paths, effect.Path); effect.Op == shell.Move {
			paths = append(paths, effect.From)
		}
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return path == "" })
}

func summarize(call *Call) shell.Summary {
	if call.Action != ActionCommand {
		return shell.Summary{}
	}
	return CommandOf(call).Summarize()
}

// CommandOf returns a call's shell command. A note keeps no dialect, so there the
// tool's name or the text tells it.
func CommandOf(call *Call) shell.Command {
	return shell.Command{Text: call.Target, Dialect: cmp.Or(call.Dialect, shell.DialectOf(call.Tool)), Dir: call.Dir}
}
