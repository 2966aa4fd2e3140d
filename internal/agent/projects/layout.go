// Package projects finds the logs of agents that keep one folder a project,
// named after the directory that the agent was started in.
package projects

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

const (
	extension      = ".jsonl"
	subagentPrefix = "agent-"
	// A subagent in the background can outlast its parent's last record.
	subagentLifetime = 24 * time.Hour
)

// A Layout says where an agent puts its logs.
type Layout struct {
	Agent string
	// Name returns the name of the folder for a start directory, with "-" for
	// separators. Given such a name, it must return it unchanged.
	Name func(dir string) string
	// Chosen is a project folder that the user named, which is always in scope.
	Chosen string
	// Sessions is the folder inside a project's that holds ID.jsonl, if any.
	Sessions string
	// Nested says that a log may be ID/ID.jsonl instead.
	Nested bool
	// Subagents returns the folder with the logs of a session's subagents,
	// given the one with the sessions.
	Subagents func(sessions, id string) string
}

// BesideSession is the usual [Layout.Subagents].
func BesideSession(sessions, id string) string { return filepath.Join(sessions, id, "subagents") }

// Find lists the logs in scope under an agent's folder. It looks only at the
// names of projects that are out of scope.
func (l Layout) Find(root string, scope source.Scope) ([]source.Log, error) {
	if root == "" {
		return nil, nil
	}
	root = filepath.Join(root, "projects")
	names, err := scope.List(root)
	if len(names) == 0 {
		return nil, err
	}
	near, far := sortByPlace(names, l.Name, source.NewPlaces(scope).Dirs(), scope.Namesake)
	if i := slices.Index(far, l.Chosen); i >= 0 {
		near, far = append(near, l.Chosen), slices.Delete(far, i, i+1)
	}
	var logs []source.Log
	for _, name := range near {
		sessions := filepath.Join(root, name, l.Sessions)
		ids, listErr := l.sessionsIn(sessions, scope)
		err = errors.Join(err, listErr)
		for _, id := range ids {
			logs = append(logs, l.session(sessions, id, scope.Since)...)
		}
	}
	for _, id := range scope.Sessions {
		if filepath.Base(id) != id || slices.ContainsFunc(logs, func(log source.Log) bool { return log.Session == id }) {
			continue
		}
		for _, name := range far {
			logs = append(logs, l.session(filepath.Join(root, name, l.Sessions), id, scope.Since)...)
		}
	}
	return logs, err
}

func (l Layout) sessionsIn(sessions string, scope source.Scope) (ids []string, err error) {
	names, err := scope.List(sessions)
	for _, name := range names {
		if id, isLog := stem(name); isLog || l.Nested {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids), err
}

// stem returns a file's name without a log's extension, and whether it had one.
func stem(name string) (string, bool) {
	return strings.CutSuffix(strings.TrimSuffix(name, source.Compressed), extension)
}

// session returns a session's log and those of its subagents that were written
// since a time, or nothing if none of them was.
func (l Layout) session(sessions, id string, since time.Time) []source.Log {
	main, found := l.mainLog(sessions, id)
	if !found || main.Modified.Add(subagentLifetime).Before(since) {
		return nil
	}
	subagents := l.subagents(sessions, id, since)
	if len(subagents) == 0 && main.Modified.Before(since) {
		return nil
	}
	if thread, ok := strings.CutPrefix(id, subagentPrefix); ok {
		// Older versions put a subagent's log among the sessions.
		main.Session, main.Thread = sessionNamedIn(main.Path), thread
	}
	return append([]source.Log{main}, subagents...)
}

func (l Layout) mainLog(sessions, id string) (source.Log, bool) {
	paths := []string{filepath.Join(sessions, id)}
	if l.Nested {
		paths = []string{filepath.Join(sessions, id, id), paths[0]}
	}
	for _, path := range paths {
		for _, suffix := range [...]string{extension, extension + source.Compressed} {
			if log, found := source.Stat(source.Log{Agent: l.Agent, Path: path + suffix, Session: id}); found {
				return log, true
			}
		}
	}
	return source.Log{}, false
}

func (l Layout) subagents(sessions, id string, since time.Time) (logs []source.Log) {
	for _, path := range Files(l.Subagents(sessions, id)) {
		name, isLog := stem(filepath.Base(path))
		thread, prefixed := strings.CutPrefix(name, subagentPrefix)
		if !isLog || !prefixed && !l.Nested {
			continue
		}
		log, found := source.Stat(source.Log{Agent: l.Agent, Path: path, Session: id, Thread: thread})
		if found && !log.Modified.Before(since) {
			logs = append(logs, log)
		}
	}
	return logs
}

// Files lists the files that can be found under dir.
func Files(dir string) (paths []string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// Companions lists the files in a session's own folders that are not logs.
func (l Layout) Companions(log source.Log) []string {
	if log.Thread != "" || log.Session == "" {
		return nil
	}
	sessions := l.sessionsOf(log.Path)
	own := filepath.Join(sessions, log.Session)
	paths := append(Files(own), Files(own+".meta.json")...)
	paths = append(paths, Files(l.Subagents(sessions, log.Session))...)
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool {
		_, isLog := stem(path)
		return isLog
	})
}

// sessionsOf returns the folder of sessions that holds a main log.
func (l Layout) sessionsOf(path string) string {
	dir := filepath.Dir(path)
	if id, _ := stem(filepath.Base(path)); l.Nested && filepath.Base(dir) == id {
		return filepath.Dir(dir)
	}
	return dir
}

// Open implements [source.Reader.Open] for a file with a record that match
// accepts.
func (l Layout) Open(path string, match func(lazyjson.Value) bool) ([]source.Log, error) {
	if ours, err := source.Sniff(path, match); !ours {
		return nil, err
	}
	id, _ := stem(filepath.Base(path))
	log, _ := source.Stat(source.Log{Agent: l.Agent, Path: path, Session: id})
	if thread, ok := strings.CutPrefix(id, subagentPrefix); ok {
		log.Thread = thread
	}
	if !isUUID(id) {
		// The file is a subagent's, or was renamed.
		if named := sessionNamedIn(path); named != "" {
			log.Session = named
		}
	}
	return append([]source.Log{log}, l.subagents(l.sessionsOf(path), id, time.Time{})...), nil
}

func isUUID(id string) bool { return len(id) == 36 && strings.Count(id, "-") == 4 }

func sessionNamedIn(path string) (id string) {
	_, _ = source.Sniff(path, func(record lazyjson.Value) bool {
		id = record.Get("sessionId").String()
		return id != ""
	})
	return id
}

// Originals returns a test of whether a record that names a session is a copy:
// the log is another session's, and the named one's log is still beside it.
// Once the original has been deleted, the copy is the only evidence.
func (l Layout) Originals(log source.Log) func(session lazyjson.Value) bool {
	var last string
	var exists bool
	return func(session lazyjson.Value) bool {
		if log.Thread != "" || !session.IsString() || session.Is(log.Session) {
			return false
		}
		if !session.Is(last) {
			last = session.String()
			original, found := l.mainLog(l.sessionsOf(log.Path), filepath.Base(last))
			exists = found && original.Path != log.Path
		}
		return exists
	}
}
