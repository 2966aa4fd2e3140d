package projects

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// A Flat layout has a folder for each project, with nothing but logs in it, whose
// first records say whose they are. A log may also lie beside those folders.
type Flat struct {
	Agent string
	// Origin reads a log's first record. Session is empty if it is not this agent's.
	Origin func(header lazyjson.Value) source.Origin
}

// Find lists the logs in scope in a folder of projects.
func (f Flat) Find(root string, scope source.Scope) ([]source.Log, error) {
	if root == "" {
		return nil, nil
	}
	names, err := scope.List(root)
	if len(names) == 0 {
		return nil, err
	}
	places := source.NewPlaces(scope)
	logs := f.logsIn(root, names)
	near, far := sortByPlace(slices.DeleteFunc(names, isLogName), looseName, places.Dirs(), scope.Namesake)
	for _, project := range near {
		inside, listErr := scope.List(filepath.Join(root, project))
		logs, err = append(logs, f.logsIn(filepath.Join(root, project), inside)...), errors.Join(err, listErr)
	}
	logs = source.Recent(logs, scope.Since)
	var found []source.Log
	for i, origin := range scope.Origins(logs, f.origin) {
		if log := named(logs[i], origin); scope.Wants(log.Session) || places.Near(origin.Dir) {
			found = append(found, log)
		}
	}
	return append(found, f.wantedIn(root, far, scope, found)...), err
}

// wantedIn looks in other projects for the sessions that the scope names.
func (f Flat) wantedIn(root string, projects []string, scope source.Scope, found []source.Log) (logs []source.Log) {
	for _, id := range scope.Sessions {
		if slices.ContainsFunc(found, func(log source.Log) bool { return log.Session == id }) {
			continue
		}
		for _, project := range projects {
			names, _ := source.Scope{}.List(filepath.Join(root, project)) // it is out of scope
			names = slices.DeleteFunc(names, func(name string) bool { return !strings.HasSuffix(name, id+extension) })
			for _, log := range source.Recent(f.logsIn(filepath.Join(root, project), names), scope.Since) {
				logs = append(logs, named(log, f.origin(log)))
			}
		}
	}
	return logs
}

// Open returns the log at path, and those of its subagents beside it.
func (f Flat) Open(path string) ([]source.Log, error) {
	log, _ := source.Stat(source.Log{Agent: f.Agent, Path: path})
	origin := f.origin(log)
	if origin.Session == "" {
		return nil, nil
	}
	logs := []source.Log{named(log, origin)}
	names, _ := source.Scope{}.List(filepath.Dir(path)) // the log alone will do
	for _, other := range source.Recent(f.logsIn(filepath.Dir(path), names), log.Modified.AddDate(-1, 0, 0)) {
		if its := f.origin(other); origin.Thread == "" && its.Thread != "" && its.Session == origin.Session {
			logs = append(logs, named(other, its))
		}
	}
	return logs, nil
}

func (f Flat) logsIn(dir string, names []string) (logs []source.Log) {
	for _, name := range names {
		if isLogName(name) {
			logs = append(logs, source.Log{Agent: f.Agent, Path: filepath.Join(dir, name)})
		}
	}
	return logs
}

func (f Flat) origin(log source.Log) (origin source.Origin) {
	_, _ = source.Sniff(log.Path, func(header lazyjson.Value) bool { // Scan reports a log that cannot be read
		origin = f.Origin(header)
		return true
	})
	return origin
}

// named falls back on the id with which the file's name ends.
func named(log source.Log, origin source.Origin) source.Log {
	if log.Session, log.Thread = origin.Session, origin.Thread; log.Session == "" {
		name, _ := stem(filepath.Base(log.Path))
		log.Session = name[strings.LastIndexByte(name, '_')+1:]
	}
	return log
}

func isLogName(name string) bool {
	_, isLog := stem(name)
	return isLog
}

// looseName is the same for a directory and for any way to spell it with dashes.
func looseName(dir string) string {
	return strings.Join(strings.FieldsFunc(source.Dashed(dir), func(r rune) bool { return r == '-' }), "-")
}
