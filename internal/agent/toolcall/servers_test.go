package toolcall_test

import (
	"fmt"
	"testing"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/agent/toolcall"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

func parsed(tool, input string) string {
	call := toolcall.Parse(tool, lazyjson.Parse([]byte(input)), "/w").Call
	text := fmt.Sprint(call.Action, " ", call.Target)
	for _, edit := range call.Edits {
		text += fmt.Sprintf(" [%s %s%s>%s", edit.Op, edit.From, edit.Old, edit.New)
		for _, hunk := range edit.Hunks {
			text += fmt.Sprint(hunk.Lines)
		}
		if edit.All {
			text += " all"
		}
		text += "]"
	}
	return text
}

func TestEveryAgentsNameForAServersTool(t *testing.T) {
	const input, want = `{"path":"a","content":"x"}`, "edit /w/a [write >x]"
	for _, tool := range []string{
		"write_file", "mcp__filesystem__write_file", "mcp_my_files_write_file", "filesystem_write_file", "filesystem-write_file",
		"filesystem___write_file", "filesystem.write_file", "files/write-file", "mcp__acp__Write",
	} {
		if got := parsed(tool, input); got != want {
			t.Errorf("%s: %s", tool, got)
		}
	}
	for tool, wrapped := range map[string]string{
		"CallMcpTool":  `{"server":"fs","toolName":"write_file","arguments":` + input + `}`,
		"use_mcp_tool": fmt.Sprintf(`{"server_name":"fs","tool_name":"write_file","arguments":%q}`, input),
		"mcp":          fmt.Sprintf(`{"tool":"fs_write_file","args":%q}`, input),
	} {
		if got := parsed(tool, wrapped); got != want {
			t.Errorf("%s: %s", tool, got)
		}
	}
}

func TestServersTools(t *testing.T) {
	for _, c := range []struct{ tool, input, want string }{
		{"edit_file", `{"path":"a","edits":[{"oldText":"x","newText":"y"},{"oldText":"p","newText":"q"}]}`, "edit /w/a [replace x>y] [replace p>q]"},
		{"edit_file", `{"path":"a","edits":[{"oldText":"x","newText":"y"}],"dryRun":true}`, "read /w/a"},
		{"move_file", `{"source":"a","destination":"b"}`, "edit /w/b [move /w/a>]"},
		{"read_text_file", `{"path":"a"}`, "read /w/a"},
		{"read_multiple_files", `{"paths":["a","b"]}`, "read /w/a"},
		{"write_file", `{"path":"a","content":"x\ny\n","mode":"append"}`, "edit /w/a [patch >[+x +y]]"},
		{"edit_block", `{"file_path":"a","old_string":"x","new_string":"y","expected_replacements":2}`, "edit /w/a [replace x>y all]"},
		{"create_text_file", `{"relative_path":"a","content":"x"}`, "edit /w/a [write >x]"},
		{"replace_content", `{"relative_path":"a","needle":"x.","repl":"y","mode":"literal","allow_multiple_occurrences":true}`, "edit /w/a [replace x.>y all]"},
		{"replace_content", `{"relative_path":"a","needle":"def .*?end","repl":"y","mode":"regex"}`, "edit /w/a [replace >y]"},
		{"replace_regex", `{"relative_path":"a","regex":"f\\(x\\)","repl":"y"}`, "edit /w/a [replace f(x)>y]"},
		{"replace_in_files", `{"relative_path":"a","needle":"x","repl":"y","mode":"literal","dry_run":true}`, "read /w/a"},
		{"replace_symbol_body", `{"name_path":"f","relative_path":"a","body":"y"}`, "edit /w/a [replace >y]"},
		{"insert_at_line", `{"relative_path":"a","line":3,"content":"y"}`, "edit /w/a [replace >y]"},
		{"execute_shell_command", `{"command":"make"}`, "command make"},
		{"create_new_file", `{"pathInProject":"a","text":"x"}`, "edit /w/a [write >x]"},
		{"replace_text_in_file", `{"pathInProject":"a","oldText":"x","newText":"y"}`, "edit /w/a [replace x>y all]"},
		{"Edit", `{"file_path":"a","old_string":"x","new_string":"y"}`, "edit /w/a [replace x>y]"},
		{"Bash", `{"command":"make"}`, "command make"},

		{"rename_symbol", `{"relative_path":"a","new_name":"g"}`, "other /w/a"},
		{"rewrite", `{"filePath":"a","content":"x"}`, "other /w/a"},
		{"write_memory", `{"memory_name":"a","content":"x"}`, "other "},
		{"create_task", `{"description":"x"}`, "other "},
		{"page_delete", `{"path":"a"}`, "other /w/a"},
		{"delete_file", `{"owner":"o","repo":"r","path":"a"}`, "other /w/a"},
		{"execute_command", `{"host":"h","command":"rm a"}`, "other "},
	} {
		if got := parsed("mcp__s__"+c.tool, c.input); got != c.want {
			t.Errorf("%s %s: got %q, want %q", c.tool, c.input, got, c.want)
		}
	}
}

func TestAServersErrorInWordsIsAFailure(t *testing.T) {
	for output, want := range map[string]provenance.Outcome{"OK": provenance.Succeeded, "Error executing tool: no match": provenance.Failed} {
		b, text := source.NewBuilder(source.Log{}), func() string { return output }
		call := toolcall.Parse("serena_create_text_file", lazyjson.Parse([]byte(`{"relative_path":"a","content":"x"}`)), "/w").Call
		b.Call("id", "", call)
		if toolcall.Finish(b, "id", source.Result{Output: text}).Outcome != want {
			t.Errorf("%q gives %s", output, b.Lookup("id").Outcome)
		}
	}
}
