// Package gemini reads the chat logs of Gemini CLI: a journal in JSON Lines, or,
// from older versions, one JSON document.
package gemini

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

const (
	name     = "gemini-cli"
	chatsDir = "chats"
	rootFile = ".project_root"
)

// Reader reads Gemini CLI's logs.
type Reader struct{}

// Traits describes the agent.
func (Reader) Traits() source.Traits {
	return source.Traits{
		Name: name, DisplayName: "Gemini CLI", Retention: 30 * 24 * time.Hour,
		SessionVars: []string{"GEMINI_SESSION_ID"}, MarkerVars: []string{"GEMINI_CLI"},
		Instructions: "GEMINI.md", Settings: ".gemini/settings.json", GitAINames: []string{"gemini"},
	}
}

// Find lists the logs in scope.
func (Reader) Find(env source.Env, scope source.Scope) (logs []source.Log, problems error) {
	home := env.Dir("GEMINI_CLI_HOME")
	if home == "" {
		return nil, nil
	}
	places := source.NewPlaces(scope)
	// The second folder is used under the macOS sandbox.
	for _, root := range []string{filepath.Join(home, ".gemini", "tmp"), filepath.Join(home, ".cache", ".gemini", "tmp")} {
		projects, err := scope.List(root)
		problems = errors.Join(problems, err)
		for _, entry := range projects {
			project := filepath.Join(root, entry)
			chats := filepath.Join(project, chatsDir)
			var files []string
			if isNear(project, places) {
				files, err = scope.List(chats)
			} else {
				files, err = namedIn(chats, scope.Sessions)
			}
			problems = errors.Join(problems, err)
			found, err := logsIn(chats, files, scope.Since)
			logs, problems = append(logs, found...), errors.Join(problems, err)
		}
	}
	return logs, problems
}

// Open returns the log at path and those of its subagents.
func (Reader) Open(path string) ([]source.Log, error) {
	log, regular := source.Stat(source.Log{Agent: name, Path: path})
	header := readHeader(path)
	if !regular || header.session == "" {
		return nil, nil
	}
	if log.Session = header.session; header.subagent {
		log.Session, log.Thread = filepath.Base(filepath.Dir(path)), header.session
		return []source.Log{log}, nil
	}
	if !filepath.IsLocal(log.Session) {
		return []source.Log{log}, nil
	}
	subagents, err := subagentsIn(filepath.Join(filepath.Dir(path), log.Session), time.Time{})
	return append([]source.Log{log}, subagents...), err
}

// Scan reads a log from a cursor.
func (Reader) Scan(log source.Log, from source.Cursor, yield func(source.Segment) bool) (source.Cursor, error) {
	dir := startDir(projectOf(log))
	if isDocument(log.Path) {
		return scanDocument(log, dir, from, yield)
	}
	return source.ScanLines(log, from, func(s *state, record lazyjson.Value, b *source.Builder) bool {
		return decoder{s, b, dir}.decode(record)
	}, yield)
}

// Companions lists the file that names the session's folder, and its saved tool output.
func (Reader) Companions(log source.Log) []string {
	if log.Thread != "" || !filepath.IsLocal(log.Session) {
		return nil
	}
	var files []string
	if root, regular := source.Stat(source.Log{Path: filepath.Join(projectOf(log), rootFile)}); regular {
		files = append(files, root.Path)
	}
	outputs := filepath.Join(projectOf(log), "tool-outputs", "session-"+log.Session)
	entries, _ := source.ListDir(outputs) // most sessions have none
	for _, entry := range entries {
		if entry.Type().IsRegular() {
			files = append(files, filepath.Join(outputs, entry.Name()))
		}
	}
	return files
}

func projectOf(log source.Log) string {
	if log.Thread != "" {
		return filepath.Join(log.Path, "..", "..", "..")
	}
	return filepath.Join(log.Path, "..", "..")
}

// startDir returns the folder that a project's sessions started in, or "". No
// record of a log has it.
func startDir(project string) string {
	data, _ := source.ReadFile(filepath.Join(project, rootFile), 1<<16)
	return source.AbsPath("", strings.TrimRight(string(data), "\r\n"))
}

// isNear reports whether a project may be in scope. Older versions name one only
// by the hash of its folder, which can be tried for a work tree and its parents.
func isNear(project string, places source.Places) bool {
	dir, hash := startDir(project), filepath.Base(project)
	if dir != "" || len(hash) != 2*sha256.Size || len(places.Dirs()) == 0 {
		return places.Near(dir)
	}
	for _, dir := range places.Dirs() {
		for previous := ""; dir != previous; previous, dir = dir, filepath.Dir(dir) {
			if sum := sha256.Sum256([]byte(dir)); hex.EncodeToString(sum[:]) == hash {
				return true
			}
		}
	}
	return false
}

// mayBeOf reports whether an entry of a chats folder may belong to a session.
func mayBeOf(file, session string) bool {
	const idLength = 8
	return file == session || strings.Contains(file, "-"+session[:min(len(session), idLength)]+".")
}

// namedIn returns the entries of a chats folder that may belong to one of the sessions.
func namedIn(chats string, sessions []string) ([]string, error) {
	if len(sessions) == 0 {
		return nil, nil
	}
	files, err := source.Scope{}.List(chats)
	return slices.DeleteFunc(files, func(file string) bool {
		return !slices.ContainsFunc(sessions, func(id string) bool { return mayBeOf(file, id) })
	}), err
}

func logsIn(chats string, files []string, since time.Time) (logs []source.Log, problems error) {
	for _, file := range files {
		path := filepath.Join(chats, file)
		if filepath.Ext(file) == "" { // a session's folder of subagents
			subagents, err := subagentsIn(path, since)
			logs, problems = append(logs, subagents...), errors.Join(problems, err)
		} else if log, ok := recentLog(path, since); ok {
			log.Session = readHeader(path).session
			logs = append(logs, log)
		}
	}
	return logs, problems
}

func subagentsIn(dir string, since time.Time) ([]source.Log, error) {
	entries, err := source.Scope{}.List(dir)
	var logs []source.Log
	for _, entry := range entries {
		if log, ok := recentLog(filepath.Join(dir, entry), since); ok {
			log.Session = filepath.Base(dir)
			log.Thread, _, _ = strings.Cut(entry, ".")
			logs = append(logs, log)
		}
	}
	return logs, err
}

func recentLog(path string, since time.Time) (source.Log, bool) {
	if !strings.HasSuffix(strings.TrimSuffix(path, source.Compressed), ".jsonl") && !isDocument(path) {
		return source.Log{}, false
	}
	log, regular := source.Stat(source.Log{Agent: name, Path: path})
	return log, regular && !log.Modified.Before(since)
}
