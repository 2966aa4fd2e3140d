package codex

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/patch"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/agent/toolcall"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/shell"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
	"github.com/git-ctx/ctx/internal/system/pathname"
	"github.com/git-ctx/ctx/internal/system/wording"
)

const (
	toolScript  = "exec"
	toolPatch   = "apply_patch"
	toolCommand = "exec_command"
	toolStdin   = "write_stdin"
)

// directInvocation reads a call that the model made without a script.
func directInvocation(item lazyjson.Value) invocation {
	use := invocation{tool: item.Get("name").String(), text: item.Get("input").String(), fields: map[string]string{}}
	if item.Get("type").Is("local_shell_call") {
		use.tool = "local_shell"
	}
	if server := item.Get("namespace").String(); strings.HasPrefix(server, "mcp__") {
		use.tool = strings.TrimSuffix(server, "__") + "__" + use.tool
	}
	arguments := item.Any("arguments", "action").Embedded()
	if toolcall.Converses(use.tool) || isServed(use.tool) {
		use.input = string(arguments.Raw())
	}
	for key, value := range arguments.Fields() {
		switch {
		case value.IsString():
			use.fields[key] = value.String()
		case key == "command":
			use.fields[key], use.fields["shell"] = commandLine(texts(value))
		case key == "session_id" || key == "cell_id":
			use.fields[key] = string(value.Raw())
		}
	}
	return use
}

// call converts the invocation, which was made in dir.
func (use invocation) call(dir string) provenance.Call {
	call := provenance.Call{Tool: use.tool, Action: provenance.ActionOther, Dir: dir}
	fields := use.fields
	switch use.tool {
	case toolPatch:
		call.Action, call.Edits = provenance.ActionEdit, patch.Edits(cmp.Or(use.text, fields["input"]), dir)
		call.Target = patch.Target(call.Edits)
	case toolCommand, "shell_command", "shell", "local_shell", "container.exec":
		call.Action, call.Target = provenance.ActionCommand, cmp.Or(fields["cmd"], fields["command"])
		call.Dir = cmp.Or(source.AbsPath(dir, cmp.Or(fields["workdir"], fields["working_directory"])), dir)
		call.Dialect = dialectOf(fields["shell"], call.Dir)
		call.Edits = patchesIn(&call)
	case "view_image", "read_file":
		call.Action, call.Target = provenance.ActionRead, source.AbsPath(dir, cmp.Or(fields["path"], fields["file_path"]))
	case "grep_files", "list_dir":
		call.Action, call.Target = provenance.ActionSearch, cmp.Or(fields["pattern"], source.AbsPath(dir, fields["dir_path"]))
	case "spawn_agent":
		call.Action, call.Target = provenance.ActionDelegate, cmp.Or(readable(fields["message"]), fields["task_name"])
	default:
		if isServed(use.tool) {
			call = toolcall.Parse(use.tool, lazyjson.Parse([]byte(use.input)), dir).Call
		}
	}
	return call
}

// isServed reports whether a tool is an MCP server's.
func isServed(tool string) bool { return strings.Contains(tool, "__") }

// readable returns a subagent's task, unless the provider encrypted it.
func readable(task string) string {
	if strings.HasPrefix(task, "gAAAA") {
		return ""
	}
	return task
}

// commandLine returns the script that argv gives to a shell, or else argv quoted
// as a shell would need it. It also names the shell for which that is written.
func commandLine(argv []string) (line, shellName string) {
	if inner, ok := shell.Inner(argv); ok {
		return inner.Text, string(inner.Dialect)
	}
	words := slices.Clone(argv)
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, " \t\r\n\"'`$\\|&;<>()*?[]{}~#!") {
			words[i] = wording.ShellWord(word)
		}
	}
	return strings.Join(words, " "), string(shell.POSIX)
}

// dialectOf knows that Codex runs PowerShell on Windows, unless it names another shell.
func dialectOf(shellName, dir string) shell.Dialect {
	if shellName != "" {
		return cmp.Or(shell.DialectOf(shellName), shell.POSIX)
	} else if pathname.HasDrive(dir) {
		return shell.PowerShell
	}
	return ""
}

// localPath returns the path that a file URL, or a plain path, names.
func localPath(location string) string {
	if parsed, err := url.Parse(location); err == nil && parsed.Scheme == "file" {
		location = parsed.Path
	}
	return source.AbsPath("", location)
}

// withEverySection puts back what a patch asked of a file that it names more
// than once. Codex logs only the last section's diff.
func withEverySection(applied, asked []provenance.Edit) (edits []provenance.Edit) {
	sections := map[string][]provenance.Edit{}
	for _, edit := range asked {
		if edit.Op != provenance.OpMove {
			sections[edit.Path] = append(sections[edit.Path], edit)
		}
	}
	for _, edit := range applied {
		if all := sections[edit.Path]; len(all) > 1 && edit.Op == provenance.OpPatch {
			edits = append(edits, all...)
		} else {
			edits = append(edits, edit)
		}
	}
	return edits
}

// appliedEdits converts the changes that Codex logged for a patch, which are in
// no order.
func appliedEdits(changes lazyjson.Value, dir string) []provenance.Edit {
	var edits []provenance.Edit
	for name, change := range changes.Fields() {
		edit := provenance.Edit{Path: source.AbsPath(dir, name)}
		switch string(change.Get("type").Word()) {
		case "add":
			edit.Op, edit.New = provenance.OpWrite, change.Get("content").String()
		case "delete":
			edit.Op, edit.Before = provenance.OpDelete, new(change.Get("content").String())
		case "update":
			edit.Op, edit.Hunks = provenance.OpPatch, patch.Hunks(change.Get("unified_diff").String())
			if to := change.Get("move_path").String(); to != "" {
				edit.Op, edit.From, edit.Path = provenance.OpMove, edit.Path, source.AbsPath(dir, to)
			}
		default:
			continue
		}
		edits = append(edits, edit)
	}
	// Moves go first: a patch may add another file under the old name.
	slices.SortFunc(edits, func(a, b provenance.Edit) int {
		return cmp.Or(cmp.Compare(b.From, a.From), cmp.Compare(a.Path, b.Path))
	})
	return edits
}

// patchesIn returns the edits that a shell command gives to apply_patch, which
// Codex puts on the PATH. It logs none for a patch among other commands.
func patchesIn(call *provenance.Call) (edits []provenance.Edit) {
	if !strings.Contains(call.Target, "*** Begin Patch") {
		return nil
	}
	for _, handed := range provenance.CommandOf(call).Summarize().Patches {
		edits = append(edits, patch.Edits(handed.Text, handed.Dir)...)
	}
	return edits
}
