// Package interop_test drives what ctx offers to other programs.
package interop_test

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-ctx/ctx/internal/testkit/harness"
)

func TestScripts(t *testing.T) {
	harness.RunScripts(t, "testdata", map[string]harness.Command{"mcp": callTool})
}

// callTool is mcp [FLAG] [TOOL JSON]. It calls a tool of the real ctx mcp with the
// official client, and prints the reply. With "!", the call must fail. With no
// tool, it lists the tools that say they only read.
func callTool(ts *testscript.TestScript, negated bool, args []string) {
	ctx, flags := context.Background(), 0
	if len(args)%2 == 1 {
		flags = 1
	}
	server := harness.Program(ts, "ctx", slices.Concat([]string{"mcp"}, args[:flags])...)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(ctx, &mcp.CommandTransport{Command: server}, nil)
	ts.Check(err)
	defer func() { ts.Check(session.Close()) }()
	if args = args[flags:]; len(args) == 0 {
		for tool, err := range session.Tools(ctx, nil) {
			if ts.Check(err); tool.Annotations.ReadOnlyHint {
				fmt.Fprint(ts.Stdout(), tool.Name, " ")
			}
		}
		return
	}
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: args[0], Arguments: json.RawMessage(args[1])})
	ts.Check(err)
	text := result.Content[0].(*mcp.TextContent).Text
	fmt.Fprintln(ts.Stdout(), text)
	if result.IsError != negated || len(text) > 12_500 {
		ts.Fatalf("failed: %v; %d bytes", result.IsError, len(text))
	}
	opening := regexp.MustCompile(`(?m)^<(stored-data-\w{16})>$`).FindStringSubmatch(text)
	if !negated && (opening == nil || strings.Count(text, "</"+opening[1]+">") != 1) {
		ts.Fatalf("the reply is not marked as data")
	}
}
