// Package copilot reads the event logs of GitHub Copilot CLI. A session is one
// folder, and its subagents write to the same log as it does.
package copilot

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// Reader returns the reader for Copilot CLI.
func Reader() source.Reader {
	return source.Reader{
		Name: "copilot-cli", DisplayName: "Copilot CLI", GitAINames: []string{"github-copilot-cli", "copilot"},
		SessionVars: []string{"COPILOT_AGENT_SESSION_ID"}, MarkerVars: []string{"COPILOT_CLI"},

		Locate: locate, Identify: identify, Scan: source.Lines(func(b *source.Builder) decoder { return decoder{b: b} }),
		Companions: func(log source.Log) []string { return source.Existing(workspaceOf(log)) },
	}
}

func locate(s *source.Search) (logs []source.Log) {
	root := source.Under(s.Dir("COPILOT_HOME", ".copilot"), "session-state")
	for _, entry := range s.List(root) {
		// Before sessions had folders, each was one file.
		session, flat := strings.CutSuffix(entry, ".jsonl")
		path := filepath.Join(root, entry)
		if !flat {
			path = filepath.Join(path, "events.jsonl")
		}
		logs = append(logs, source.Log{Path: path, Session: session})
	}
	if logs = source.Recent(logs, s.Since); len(s.Dirs) == 0 {
		return logs
	}
	return s.Select(logs, func(log source.Log) source.Origin { return source.Origin{Dir: workspaceField(log, "cwd")} })
}

func identify(_ *source.Search, log source.Log) []source.Log {
	start := source.Sniff(log.Path, func(event lazyjson.Value) bool { return event.Get("type").Is("session.start") })
	if log.Session = start.Get("data", "sessionId").String(); log.Session == "" {
		return nil
	}
	return []source.Log{log}
}

// workspaceOf returns the YAML file that names a log's session.
func workspaceOf(log source.Log) string {
	return filepath.Join(filepath.Dir(log.Path), "workspace.yaml")
}

// workspaceField returns a one-line value from the YAML file beside a log, or
// "". A YAML parser would slow every hook's start for the sake of two keys.
func workspaceField(log source.Log, key string) string {
	data, _ := source.ReadFile(workspaceOf(log), 1<<20)
	_, rest, _ := strings.Cut("\n"+string(data), "\n"+key+": ")
	value, rest, _ := strings.Cut(rest, "\n")
	value = strings.TrimSpace(value)
	switch {
	case strings.HasPrefix(rest, " ") || value == "":
		return "" // it goes on, on the next line
	case value[0] == '"':
		value, _ = strconv.Unquote(value)
	case value[0] == '\'':
		value = strings.ReplaceAll(strings.TrimSuffix(value[1:], "'"), "''", "'")
	}
	return value
}
