// Package projects finds the logs of agents that keep one folder a project,
// named after the directory that the agent was started in.
package projects

import (
	"cmp"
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
	// Recognises reports whether a record shows that a file is one of the agent's logs.
	Recognises func(lazyjson.Value) bool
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

// Locate lists the logs in scope under an agent's folder. It looks only at the
// names of projects that are out of scope.
func (l Layout) Locate(s *source.Search, root string) (logs []source.Log) {
	root = source.Under(root, "projects")
	near, far := sortByPlace(s, s.List(root), l.Name)
	if i := slices.Index(far, l.Chosen); i >= 0 {
		near, far = append(near, l.Chosen), slices.Delete(far, i, i+1)
	}
	for _, name := range near {
		sessions := filepath.Join(root, name, l.Sessions)
		for _, id := range l.sessionsIn(s, sessions) {
			logs = append(logs, l.session(sessions, id, s.Since)...)
		}
	}
	for _, id := range s.Sessions {
		if filepath.Base(id) != id || slices.ContainsFunc(logs, func(log source.Log) bool { return log.Session == id }) {
			continue
		}
		for _, name := range far {
			logs = append(logs, l.session(filepath.Join(root, name, l.Sessions), id, s.Since)...)
		}
	}
	return logs
}

func (l Layout) sessionsIn(s *source.Search, sessions string) (ids []string) {
	for _, name := range s.List(sessions) {
		if id, isLog := stem(name); isLog || l.Nested {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func stem(name string) (id string, isLog bool) { return source.Stem(name, extension) }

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
			if log, found := source.Stat(source.Log{Path: path + suffix, Session: id}); found {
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
		log, found := source.Stat(source.Log{Path: path, Session: id, Thread: thread})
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
	return slices.DeleteFunc(slices.Compact(paths), isLogName)
}

// sessionsOf returns the folder of sessions that holds a main log.
func (l Layout) sessionsOf(path string) string {
	dir := filepath.Dir(path)
	if id, _ := stem(filepath.Base(path)); l.Nested && filepath.Base(dir) == id {
		return filepath.Dir(dir)
	}
	return dir
}

// Identify serves as [source.Reader.Identify].
func (l Layout) Identify(_ *source.Search, log source.Log) []source.Log {
	if !source.Sniff(log.Path, l.Recognises).Exists() {
		return nil
	}
	id, _ := stem(filepath.Base(log.Path))
	log.Session = id
	if thread, ok := strings.CutPrefix(id, subagentPrefix); ok {
		log.Thread = thread
	}
	if !isUUID(id) { // the file is a subagent's, or was renamed
		log.Session = cmp.Or(sessionNamedIn(log.Path), id)
	}
	return append([]source.Log{log}, l.subagents(l.sessionsOf(log.Path), id, time.Time{})...)
}

func isUUID(id string) bool { return len(id) == 36 && strings.Count(id, "-") == 4 }

func sessionNamedIn(path string) string {
	return source.Sniff(path, func(record lazyjson.Value) bool { return record.Get("sessionId").String() != "" }).Get("sessionId").String()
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
