// Package gemini reads the chat logs of Gemini CLI: a journal in JSON Lines, or,
// from older versions, one JSON document.
package gemini

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/git-ctx/ctx/internal/agent/source"
)

const (
	chatsDir = "chats"
	rootFile = ".project_root"
)

// Reader returns the reader for Gemini CLI.
func Reader() source.Reader {
	return source.Reader{
		Name: "gemini-cli", DisplayName: "Gemini CLI", Retention: 30 * 24 * time.Hour,
		SessionVars: []string{"GEMINI_SESSION_ID"}, MarkerVars: []string{"GEMINI_CLI"},
		Instructions: "GEMINI.md", Settings: ".gemini/settings.json", GitAINames: []string{"gemini"},

		Locate: locate, Identify: identify, Scan: scan, Companions: companions,
	}
}

func locate(s *source.Search) (logs []source.Log) {
	home := s.Dir("GEMINI_CLI_HOME")
	// The second folder is used under the macOS sandbox.
	for _, root := range []string{source.Under(home, ".gemini", "tmp"), source.Under(home, ".cache", ".gemini", "tmp")} {
		for _, project := range s.List(root) {
			logs = append(logs, logsIn(s, filepath.Join(root, project))...)
		}
	}
	return logs
}

func identify(s *source.Search, log source.Log) []source.Log {
	session, isSubagent := readHeader(log.Path)
	switch log.Session = session; {
	case session == "":
		return nil
	case isSubagent:
		log.Session, log.Thread = filepath.Base(filepath.Dir(log.Path)), session
	case filepath.IsLocal(session):
		return append([]source.Log{log}, subagentsIn(s, filepath.Join(filepath.Dir(log.Path), session))...)
	}
	return []source.Log{log}
}

// readHeader reads what both kinds of log start with. Any other file has no session.
func readHeader(path string) (session string, isSubagent bool) {
	// Unlike lazyjson, gjson reads a document that was cut short.
	fields := gjson.GetManyBytes(source.Head(path, 1<<10), "sessionId", "projectHash", "kind")
	if !fields[1].Exists() {
		return "", false
	}
	return fields[0].Str, fields[2].Str == "subagent"
}

func scan(log source.Log, from source.Cursor, yield func(source.Segment) bool) (source.Cursor, error) {
	if source.HasExtension(log.Path, ".json") {
		return source.Whole(readDocument)(log, from, yield)
	}
	return source.Lines(newDecoder)(log, from, yield)
}

// companions lists the file that names the session's folder, and its saved tool output.
func companions(log source.Log) []string {
	if log.Thread != "" || !filepath.IsLocal(log.Session) {
		return nil
	}
	files := source.Existing(filepath.Join(projectOf(log), rootFile))
	outputs := filepath.Join(projectOf(log), "tool-outputs", "session-"+log.Session)
	entries, _ := os.ReadDir(outputs) // most sessions have none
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
func isNear(project string, s *source.Search) bool {
	dir, hash := startDir(project), filepath.Base(project)
	if dir != "" || len(hash) != 2*sha256.Size || len(s.Trees()) == 0 {
		return s.Near(dir)
	}
	for _, dir := range s.Trees() {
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

// logsIn lists a project's logs. Of one that is out of scope, it takes only the sessions that are wanted.
func logsIn(s *source.Search, project string) (logs []source.Log) {
	chats := filepath.Join(project, chatsDir)
	var files []string
	if isNear(project, s) {
		files = s.List(chats)
	} else if len(s.Sessions) > 0 {
		files = slices.DeleteFunc(s.ListAll(chats), func(file string) bool {
			return !slices.ContainsFunc(s.Sessions, func(id string) bool { return mayBeOf(file, id) })
		})
	}
	for _, file := range files {
		path := filepath.Join(chats, file)
		if filepath.Ext(file) == "" { // a session's folder of subagents
			logs = append(logs, subagentsIn(s, path)...)
		} else if log, ok := recentLog(path, s.Since); ok {
			log.Session, _ = readHeader(path)
			logs = append(logs, log)
		}
	}
	return logs
}

func subagentsIn(s *source.Search, dir string) (logs []source.Log) {
	for _, file := range s.ListAll(dir) {
		if log, ok := recentLog(filepath.Join(dir, file), s.Since); ok {
			log.Session = filepath.Base(dir)
			log.Thread, _, _ = strings.Cut(file, ".")
			logs = append(logs, log)
		}
	}
	return logs
}

func recentLog(path string, since time.Time) (source.Log, bool) {
	if !source.HasExtension(path, ".jsonl") && !source.HasExtension(path, ".json") {
		return source.Log{}, false
	}
	log, regular := source.Stat(source.Log{Path: path})
	return log, regular && !log.Modified.Before(since)
}
