// Package opencode reads the sessions of OpenCode, and of Kilo Code, which is built
// on it. They are in a SQLite database, or in the JSON files that came before that.
package opencode

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/source"
)

const (
	openCode = "opencode"
	kilo     = "kilo"
)

// Reader is the [source.Reader] for one of the two products. Its name is also that
// of its folder and its database.
type Reader struct{ name string }

// OpenCode returns the reader for OpenCode.
func OpenCode() Reader { return Reader{openCode} }

// Kilo returns the reader for Kilo Code.
func Kilo() Reader { return Reader{kilo} }

// Traits describes the agent.
func (r Reader) Traits() source.Traits {
	if r.name == kilo {
		return source.Traits{Name: kilo, DisplayName: "Kilo Code", MarkerVars: []string{"KILO"}, Settings: "kilo.json"}
	}
	const sessionVar = "OPENCODE_SESSION_ID"
	return source.Traits{
		Name: openCode, DisplayName: "OpenCode", Settings: "opencode.json",
		SessionVars: []string{sessionVar}, MarkerVars: []string{"OPENCODE"},
		Claims: func(env source.Env) bool { return env.Var("KILO") == "" || env.Var(sessionVar) != "" },
	}
}

// Find lists the sessions in scope.
func (r Reader) Find(env source.Env, scope source.Scope) (logs []source.Log, problems error) {
	databases, folders, problems := r.stores(env)
	for _, path := range databases {
		found, err := logsInDatabase(path, scope)
		logs, problems = append(logs, found...), errors.Join(problems, err)
	}
	known := map[string]bool{}
	for _, log := range logs {
		known[log.Session], known[log.Thread] = true, true
	}
	for _, root := range folders {
		found, err := logsInFolder(root, scope, func(id string) bool { return known[id] })
		logs, problems = append(logs, found...), errors.Join(problems, err)
	}
	return r.claim(logs), problems
}

func (r Reader) claim(logs []source.Log) []source.Log {
	for i := range logs {
		logs[i].Agent = r.name
	}
	return logs
}

// stores lists the database that a variable names, that of each release channel,
// and the folders of JSON files.
func (r Reader) stores(env source.Env) (databases, folders []string, problems error) {
	chosen := env.Var(strings.ToUpper(r.name) + "_DB")
	if filepath.IsAbs(chosen) {
		databases = append(databases, filepath.Clean(chosen))
	}
	for _, base := range slices.Compact([]string{env.Dir("XDG_DATA_HOME", ".local", "share"), env.Var("LOCALAPPDATA")}) {
		if base == "" {
			continue
		}
		dir := filepath.Join(base, r.name)
		if chosen != "" && !filepath.IsAbs(chosen) {
			databases = append(databases, filepath.Join(dir, chosen))
		}
		entries, err := source.ListDir(dir)
		problems = errors.Join(problems, err)
		for _, entry := range entries {
			switch file := entry.Name(); {
			case file == "storage":
				folders = append(folders, filepath.Join(dir, file))
			case strings.HasSuffix(file, ".db") && (strings.HasPrefix(file, r.name) || strings.HasPrefix(file, openCode)):
				databases = append(databases, filepath.Join(dir, file))
			}
		}
	}
	slices.Sort(databases)
	return slices.Compact(databases), folders, problems
}

// ownerOf tells by its place which product a database or a folder of files is from.
func ownerOf(store string) string {
	if strings.HasPrefix(filepath.Base(store), kilo) || filepath.Base(filepath.Dir(store)) == kilo {
		return kilo
	}
	return openCode
}

// Open returns every session in a database, a session's JSON file with those of
// its subagents, or an exported session.
func (r Reader) Open(path string) ([]source.Log, error) {
	switch head, root := readHead(path), filepath.Join(path, "..", "..", ".."); {
	case isDatabase(head) && ownerOf(path) == r.name:
		logs, err := logsInDatabase(path, source.Scope{})
		return r.claim(logs), err
	case isExport(head):
		exported, err := openExport(path)
		if err != nil || cmp.Or(exported.header.Agent, openCode) != r.name {
			return nil, err
		}
		return r.claim([]source.Log{exported.log(path)}), nil
	case isSessionFile(path) && ownerOf(root) == r.name:
		logs, err := logsInFolder(root, source.Scope{}, func(string) bool { return false })
		logs = slices.DeleteFunc(logs, func(log source.Log) bool {
			return log.Path != path && log.Session != idOf(source.Log{Path: path})
		})
		if len(logs) > 0 {
			err = nil // other sessions' problems
		}
		return r.claim(logs), err
	}
	return nil, nil
}

// Scan reads a session from a cursor. A segment is one turn.
func (Reader) Scan(log source.Log, from source.Cursor, yield func(source.Segment) bool) (source.Cursor, error) {
	turns := turnScanner{log: log, start: from, yield: yield}
	if err := withSession(log, turns.scan); err != nil {
		if errors.Is(err, source.ErrUnknownLayout) && from != (source.Cursor{}) {
			err = source.ErrReplaced
		}
		return turns.start, fmt.Errorf("reading %s: %w", log.Path, err)
	}
	return turns.start, nil
}
