// Package opencode reads OpenCode's sessions, from its SQLite database or from
// the JSON files that it kept before that.
package opencode

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/source"
)

const name = "opencode"

// Reader reads OpenCode's sessions.
type Reader struct{}

// Traits describes the agent.
func (Reader) Traits() source.Traits {
	return source.Traits{Name: name, DisplayName: "OpenCode", MarkerVars: []string{"OPENCODE"}, Settings: "opencode.json"}
}

// Find lists the sessions in scope.
func (Reader) Find(env source.Env, scope source.Scope) (logs []source.Log, problems error) {
	known := map[string]bool{}
	dirs := dataDirs(env)
	for _, path := range databases(env, dirs) {
		found, err := logsInDatabase(path, scope)
		logs, problems = append(logs, found...), errors.Join(problems, err)
	}
	for _, log := range logs {
		known[log.Session], known[log.Thread] = true, true
	}
	for _, dir := range dirs {
		found, err := logsInFolder(filepath.Join(dir, "storage"), scope, func(id string) bool { return known[id] })
		logs, problems = append(logs, found...), errors.Join(problems, err)
	}
	return logs, problems
}

func dataDirs(env source.Env) []string {
	var dirs []string
	for _, base := range []string{env.Dir("XDG_DATA_HOME", ".local", "share"), env.Var("LOCALAPPDATA")} {
		if dir := filepath.Join(base, "opencode"); base != "" && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// databases lists the one that OPENCODE_DB names, and that of each release channel.
func databases(env source.Env, dirs []string) []string {
	var paths []string
	chosen := env.Var("OPENCODE_DB")
	if filepath.IsAbs(chosen) {
		paths = append(paths, filepath.Clean(chosen))
	}
	for _, dir := range dirs {
		if chosen != "" && !filepath.IsAbs(chosen) {
			paths = append(paths, filepath.Join(dir, chosen))
		}
		entries, _ := source.ListDir(dir) // listing the JSON files in it fails too, and is reported
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), "opencode") && strings.HasSuffix(entry.Name(), ".db") {
				paths = append(paths, filepath.Join(dir, entry.Name()))
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Open returns every session in a database, a session's JSON file with those of
// its subagents, or an exported session.
func (Reader) Open(path string) ([]source.Log, error) {
	switch head := readHead(path); {
	case isDatabase(head):
		return logsInDatabase(path, source.Scope{})
	case isExport(head):
		exported, err := openExport(path)
		if err != nil {
			return nil, err
		}
		return []source.Log{exported.log(path)}, nil
	case isSessionFile(path):
		logs, err := logsInFolder(filepath.Join(path, "..", "..", ".."), source.Scope{}, func(string) bool { return false })
		logs = slices.DeleteFunc(logs, func(log source.Log) bool {
			return log.Path != path && log.Session != idOf(source.Log{Path: path})
		})
		if len(logs) > 0 {
			err = nil // other sessions' problems
		}
		return logs, err
	}
	return nil, nil
}

// Scan reads a session from a cursor. A segment is one turn.
func (Reader) Scan(log source.Log, from source.Cursor, yield func(source.Segment) bool) (source.Cursor, error) {
	turns := turnScanner{log: log, start: from, yield: yield}
	if err := withSession(log, turns.scan); err != nil {
		return turns.start, fmt.Errorf("reading %s: %w", log.Path, err)
	}
	return turns.start, nil
}
