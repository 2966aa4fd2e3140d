package projects

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// A Flat layout has a folder for each project, with nothing but logs in it, whose
// first records say whose they are. A log may also lie beside those folders.
//
// It is the function that reads such a record. Session is empty if the log is not the agent's.
type Flat func(header lazyjson.Value) source.Origin

// Locate lists the logs in scope in a folder of projects.
func (f Flat) Locate(s *source.Search, root string) []source.Log {
	names := s.List(root)
	logs := logsIn(root, names, "")
	near, far := sortByPlace(s, slices.DeleteFunc(names, isLogName), LooseName)
	for _, project := range near {
		dir := filepath.Join(root, project)
		logs = append(logs, logsIn(dir, s.List(dir), "")...)
	}
	logs = s.Select(source.Recent(logs, s.Since), f.origin)
	for _, id := range s.Sessions {
		if slices.ContainsFunc(logs, func(log source.Log) bool { return log.Session == id }) {
			continue
		}
		for _, project := range far {
			dir := filepath.Join(root, project)
			logs = append(logs, s.Select(source.Recent(logsIn(dir, source.Names(dir), id), s.Since), f.origin)...)
		}
	}
	return logs
}

// Identify serves as [source.Reader.Identify]. A session's subagents are beside it.
func (f Flat) Identify(s *source.Search, log source.Log) []source.Log {
	origin := f(source.RecordAt(log.Path, 0))
	if origin.Session == "" {
		return nil
	}
	var others []source.Log
	if dir := filepath.Dir(log.Path); origin.Thread == "" {
		others = source.Recent(logsIn(dir, source.Names(dir), ""), log.Modified.AddDate(-1, 0, 0))
	}
	return source.WithSubagents(origin.Name(log), s.Select(others, f.origin))
}

// logsIn returns the logs among a folder's names that end with an id, which may be empty.
func logsIn(dir string, names []string, id string) (logs []source.Log) {
	for _, name := range names {
		if source.HasExtension(name, id+extension) {
			logs = append(logs, source.Log{Path: filepath.Join(dir, name)})
		}
	}
	return logs
}

// origin falls back on the id with which the file's name ends.
func (f Flat) origin(log source.Log) source.Origin {
	origin := f(source.RecordAt(log.Path, 0))
	name, _ := stem(filepath.Base(log.Path))
	origin.Session = cmp.Or(origin.Session, name[strings.LastIndexByte(name, '_')+1:])
	return origin
}

func isLogName(name string) bool { return source.HasExtension(name, extension) }

// LooseName is the same for a directory and for any way to spell it with dashes.
func LooseName(dir string) string {
	return strings.Join(strings.FieldsFunc(source.Dashed(dir), func(r rune) bool { return r == '-' }), "-")
}
