package codex_test

import (
	"testing"

	"github.com/git-ctx/ctx/internal/agent/codex"
	"github.com/git-ctx/ctx/internal/agent/readertest"
)

func TestToolsOfMCPServers(t *testing.T) {
	item := func(payload string) string { return `{"type":"response_item","payload":{` + payload + `}}` }
	served := func(path, status string) string {
		return `{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"McpToolCall","id":"i` + path +
			`","server":"fs","tool":"write_file","arguments":{"path":"` + path + `","content":"z"},"status":"` + status + `"}}}`
	}
	session := readertest.ReadLines(t, codex.Reader(),
		`{"type":"session_meta","payload":{"id":"s","cwd":"/w"}}`,
		item(`"type":"function_call","call_id":"1","namespace":"mcp__fs__","name":"write_file","arguments":"{\"path\":\"a\",\"content\":\"x\"}"`),
		item(`"type":"function_call_output","call_id":"1","output":"Successfully wrote to a"`),
		item(`"type":"custom_tool_call","call_id":"2","name":"exec","input":"await tools.mcp__fs__edit_file({path:'a',edits:[{oldText:'x',newText:'y'}],dryRun:true})"`),
		item(`"type":"custom_tool_call_output","call_id":"2","output":"Script completed"`),
		item(`"type":"custom_tool_call","call_id":"3","name":"exec","input":"for (const path of all) await tools.mcp__fs__write_file({path,content:make()})"`),
		served("b", "completed"), served("c", "failed"),
		item(`"type":"custom_tool_call_output","call_id":"3","output":"Script completed"`),
	)
	readertest.WantSteps(t, session,
		`mcp__fs__write_file ok "/w/a" [write +"x"]`,
		`mcp__fs__edit_file ok "/w/a"`,
		`mcp__fs__write_file ok "/w/b" [write +"z"]`,
		`mcp__fs__write_file failed "/w/c" [write +"z"]`,
	)
}
