package agenthooks

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// editTOMLServer adds a table at the end. Codex rewrites its file, so no comment can mark it.
// The file is edited as text, so that the rest of it stays byte for byte.
func editTOMLServer(text, program string) (string, error) {
	entry, err := tomlServer(text)
	if err != nil {
		return text, err
	}
	if entry != nil {
		written := regexp.MustCompile(`(?m)(?:\r?\n)?^\[mcp_servers\.ctx\]\r?\ncommand = (".*")\r?\nargs = \["mcp"\]\r?$\n?`)
		at := written.FindStringSubmatchIndex(text)
		switch command, _ := entry["command"].(string); {
		case at == nil || len(entry) != 2 || !isCtx(command):
			return text, nil
		case program == "":
			return text[:at[0]] + text[at[1]:], nil
		}
		return text[:at[2]] + quoted(program) + text[at[3]:], nil
	}
	if program == "" {
		return text, nil
	}
	table := "[mcp_servers.ctx]\ncommand = " + quoted(program) + "\nargs = [\"mcp\"]\n"
	if text != "" {
		table = "\n" + table
	}
	if strings.Contains(text, "\r\n") {
		table = strings.ReplaceAll(table, "\n", "\r\n")
	}
	if _, err := tomlServer(text + table); err != nil {
		return text, errors.New("mcp_servers is written inline, where ctx cannot add to it")
	}
	return text + table, nil
}

// tomlServer returns the keys of the server named ctx, or nil if there is none.
func tomlServer(text string) (map[string]any, error) {
	var settings struct {
		Servers map[string]map[string]any `toml:"mcp_servers"`
	}
	err := toml.Unmarshal([]byte(strings.TrimPrefix(text, byteOrderMark)), &settings)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		err = fmt.Errorf("line %d: %w", line, err)
	}
	return settings.Servers["ctx"], err
}
