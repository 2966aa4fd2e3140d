// Package editors_test drives ctx lsp as editors do.
package editors_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"github.com/git-ctx/ctx/internal/testkit/harness"
)

func TestProtocol(t *testing.T) {
	harness.RunScripts(t, "testdata/protocol", map[string]harness.Command{"hover": hover})
}

// hover FORMAT FILE LINE [BUFFER] prints the hover that ctx lsp gives, or "null".
// The file BUFFER has the editor's unsaved text. The server's log is standard error.
func hover(ts *testscript.TestScript, _ bool, args []string) {
	type object = map[string]any
	var in strings.Builder
	send := func(message object) {
		body, err := json.Marshal(message)
		ts.Check(err)
		fmt.Fprintf(&in, "Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	line, err := strconv.Atoi(args[2])
	ts.Check(err)
	uri := (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(ts.MkAbs(args[1])), "/")}).String()
	formats := object{"textDocument": object{"hover": object{"contentFormat": args[:1]}}}
	send(object{"id": 1, "method": "initialize", "params": object{"capabilities": formats}})
	if len(args) > 3 {
		send(object{"method": "textDocument/didOpen", "params": object{"textDocument": object{"uri": uri, "text": "stale"}}})
		send(object{"method": "textDocument/didChange", "params": object{"textDocument": object{"uri": uri}, "contentChanges": []object{{"text": ts.ReadFile(args[3])}}}})
	}
	send(object{"id": 2, "method": "textDocument/hover", "params": object{"textDocument": object{"uri": uri}, "position": object{"line": line - 1}}})

	var out strings.Builder
	server := harness.Program(ts, "ctx", "lsp")
	server.Stdin, server.Stdout = strings.NewReader(in.String()), &out
	ts.Check(server.Run())
	for _, part := range strings.Split(out.String(), "\r\n\r\n")[1:] {
		switch message := gjson.Parse(part); {
		case message.Get("id").Int() != 2:
			fmt.Fprint(ts.Stderr(), message.Get("params.message").Str)
		case message.Get("result.contents.kind").Str == args[0]:
			fmt.Fprintln(ts.Stdout(), message.Get("result.contents.value").Str)
		default:
			fmt.Fprintln(ts.Stdout(), message.Get("result").Raw)
		}
	}
}
