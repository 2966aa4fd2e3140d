package opencode

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/agent/source"
)

// A folder is the store that OpenCode had before its database, with a file for
// each session, message and part. Their names sort by time.
type folder struct {
	root        string
	sessionFile string
}

func (folder) Close() error { return nil }

func (f folder) session(string) (session, error) { return readSession(f.sessionFile) }

func readSession(path string) (s session, err error) {
	data, err := os.ReadFile(path)
	if err == nil && (json.Unmarshal(data, &s) != nil || !filepath.IsLocal(s.ID)) {
		err = source.ErrUnknownLayout
	}
	return s, err
}

func (f folder) messages(sessionID string) ([]messageRef, error) {
	files, err := jsonFiles(filepath.Join(f.root, "message", sessionID))
	var refs []messageRef
	for _, file := range files {
		refs = append(refs, messageRef{sessionID: sessionID, id: idOf(file), stamp: file.Modified.UnixNano()})
	}
	return refs, err
}

// load leaves out the content of a file that cannot be read, which then counts
// as damaged.
func (f folder) load(ref messageRef) (message, error) {
	loaded := message{id: ref.id}
	loaded.info, _ = os.ReadFile(filepath.Join(f.root, "message", ref.sessionID, ref.id+".json"))
	files, err := jsonFiles(filepath.Join(f.root, "part", ref.id))
	for _, file := range files {
		data, _ := os.ReadFile(file.Path)
		loaded.parts = append(loaded.parts, part{idOf(file), data})
	}
	return loaded, err
}

// activity adds the sizes and times of a session's files to its log.
func (f folder) activity(log source.Log, sessionID string) source.Log {
	files, _ := jsonFiles(filepath.Join(f.root, "message", sessionID)) // Scan reports these errors
	if len(files) > 0 {
		parts, _ := jsonFiles(filepath.Join(f.root, "part", idOf(files[len(files)-1])))
		files = append(files, parts...)
	}
	log, _ = source.Stat(log)
	for _, file := range files {
		if log.Size += file.Size; file.Modified.After(log.Modified) {
			log.Modified = file.Modified
		}
	}
	return log
}

// logsInFolder lists the sessions in scope, but for those whose ids are in known:
// OpenCode leaves the files behind when it copies them to its database.
func logsInFolder(root string, scope source.Scope, known func(id string) bool) (logs []source.Log, problems error) {
	projects, problems := source.ListDir(filepath.Join(root, "session"))
	places := source.NewPlaces(scope)
	for _, project := range projects {
		if !project.IsDir() {
			continue
		}
		dir := filepath.Join(root, "session", project.Name())
		files, err := jsonFiles(dir)
		problems = errors.Join(problems, err)
		parentOf := func(id string) string {
			parent, _ := readSession(filepath.Join(dir, filepath.Base(id)+".json")) // one that was deleted ends the line
			return parent.Parent
		}
		for _, file := range files {
			if file.Modified.Before(scope.Since.Add(-staleness)) || known(idOf(file)) {
				continue
			}
			s, err := readSession(file.Path)
			if err != nil {
				problems = errors.Join(problems, fmt.Errorf("reading %s: %w", file.Path, err))
			} else if log := logOf(s, file.Path, parentOf); inScope(s, log, scope, places) {
				if log = (folder{root: root}).activity(log, s.ID); !log.Modified.Before(scope.Since) {
					logs = append(logs, log)
				}
			}
		}
	}
	return logs, problems
}

func idOf(file source.Log) string { return strings.TrimSuffix(filepath.Base(file.Path), ".json") }

// jsonFiles lists the path, size and time of each JSON file in dir.
func jsonFiles(dir string) ([]source.Log, error) {
	entries, err := source.ListDir(dir)
	var files []source.Log
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".json") {
			files = append(files, source.Log{Path: filepath.Join(dir, entry.Name())})
		}
	}
	return source.Recent(files, time.Time{}), err
}
