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

const (
	name          = "copilot-cli"
	eventsFile    = "events.jsonl"
	workspaceFile = "workspace.yaml"
)

// Reader reads Copilot CLI's logs.
type Reader struct{}

// Traits describes the agent.
func (Reader) Traits() source.Traits {
	return source.Traits{
		Name: name, DisplayName: "Copilot CLI",
		SessionVars: []string{"COPILOT_AGENT_SESSION_ID"}, MarkerVars: []string{"COPILOT_CLI"},
		GitAINames: []string{"github-copilot-cli", "copilot"},
	}
}

// Find lists the logs in scope.
func (Reader) Find(env source.Env, scope source.Scope) ([]source.Log, error) {
	home := env.Dir("COPILOT_HOME", ".copilot")
	if home == "" {
		return nil, nil
	}
	root := filepath.Join(home, "session-state")
	entries, err := scope.List(root)
	var logs []source.Log
	for _, entry := range entries {
		// Before sessions had folders, each was one file.
		session, flat := strings.CutSuffix(entry, ".jsonl")
		path := filepath.Join(root, entry)
		if !flat {
			path = filepath.Join(path, eventsFile)
		}
		logs = append(logs, source.Log{Agent: name, Path: path, Session: session})
	}
	if logs = source.Recent(logs, scope.Since); len(scope.Dirs) == 0 {
		return logs, err
	}
	var inScope []source.Log
	places := source.NewPlaces(scope)
	for i, origin := range scope.Origins(logs, originOf) {
		if scope.Wants(logs[i].Session) || places.Near(origin.Dir) {
			inScope = append(inScope, logs[i])
		}
	}
	return inScope, err
}

func originOf(log source.Log) source.Origin {
	return source.Origin{Dir: workspaceField(log.Path, "cwd")}
}

// Open returns the log at path.
func (Reader) Open(path string) ([]source.Log, error) {
	log, _ := source.Stat(source.Log{Agent: name, Path: path})
	found, err := source.Sniff(path, func(event lazyjson.Value) bool {
		log.Session = event.Get("data", "sessionId").String()
		return event.Get("type").Is("session.start") && log.Session != ""
	})
	if !found {
		return nil, err
	}
	return []source.Log{log}, nil
}

// Scan reads a log from a cursor.
func (Reader) Scan(log source.Log, from source.Cursor, yield func(source.Segment) bool) (source.Cursor, error) {
	title := func() string { return workspaceField(log.Path, "name") }
	return source.ScanLines(log, from, func(s *state, event lazyjson.Value, b *source.Builder) bool {
		return decoder{s, b, title}.decode(event)
	}, yield)
}

// Companions lists the file that names the session.
func (Reader) Companions(log source.Log) []string {
	if workspace, regular := source.Stat(source.Log{Path: filepath.Join(filepath.Dir(log.Path), workspaceFile)}); regular {
		return []string{workspace.Path}
	}
	return nil
}

// workspaceField returns a one-line value from the YAML file beside a log, or
// "". A YAML parser would slow every hook's start for the sake of two keys.
func workspaceField(logPath, key string) string {
	data, _ := source.ReadFile(filepath.Join(filepath.Dir(logPath), workspaceFile), 1<<20)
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
