package toolcall

import (
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
	"github.com/git-ctx/ctx/internal/system/wording"
)

// separators may stand between the name of an MCP server and that of its tool.
const separators = "_-./:"

// unwrapped returns the real tool and input where an agent calls all servers through one tool.
func unwrapped(tool string, input lazyjson.Value) (string, lazyjson.Value) {
	switch tool {
	case "CallMcpTool", "use_mcp_tool", "mcp":
		if inner := input.Any("toolName", "tool_name", "tool").String(); inner != "" {
			parts := []string{"mcp", input.Any("server", "server_name").String(), inner}
			parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
			return wording.OneLine(strings.Join(parts, "__")), input.Any("arguments", "args").Embedded()
		}
	}
	return tool, input
}

// servedName returns the plain name of the familiar tool that a longer name ends in, as in
// mcp__fs__write_file, fs_write_file or fs-write_file. Agents join the two in ways that cannot
// be taken apart, so the input must have that tool's shape, and be about this machine.
func servedName(tool string, input lazyjson.Value, dir string) string {
	const longest = 40 // of familiar names
	if input.Any("owner", "repo", "repository", "project_id", "bucket", "host", "hostname", "container").Exists() {
		return ""
	}
	for i := max(1, len(tool)-longest); i < len(tool); i++ {
		if !strings.Contains(separators, tool[i-1:i]) {
			continue
		}
		name := plainName(strings.ReplaceAll(tool[i:], "-", ""))
		if isEvident(name, parseAs(name, tool, input, dir).Call) {
			return name
		}
	}
	return ""
}

// isEvident reports whether a call's input bears out what its name suggests.
func isEvident(name string, call provenance.Call) bool {
	switch call.Action {
	case provenance.ActionCommand:
		return call.Target != "" && name != "execute" // as likely a database's
	case provenance.ActionRead:
		return call.Target != ""
	case provenance.ActionEdit:
		first := call.Edits[0]
		return name != "delete" && (first.Op != provenance.OpReplace || first.Old != "" || first.New != "")
	}
	return false
}

// heedServersError fails an edit whose server reported the error only in words, as Serena has done.
func heedServersError(call *provenance.Call, output func() string) {
	if call.Action != provenance.ActionEdit || call.Outcome != provenance.Succeeded || !strings.ContainsAny(call.Tool, separators) {
		return
	}
	if text := strings.TrimPrefix(output(), `{"result":"`); strings.HasPrefix(text, "Error: ") || strings.HasPrefix(text, "Error executing tool") {
		source.Result{Failed: true, Ended: call.Ended, Output: output}.Apply(call)
	}
}
