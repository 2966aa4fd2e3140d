package opencode

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/agent/source"
)

// A folder is the store that OpenCode had before its database, with a file for
// each session, message and part. Their names sort by time.
type folder string

func folderOf(sessionFile string) folder { return folder(filepath.Join(sessionFile, "..", "..", "..")) }

func readSession(path string) (s session, err error) {
	data, err := os.ReadFile(path)
	if err == nil && (json.Unmarshal(data, &s) != nil || !filepath.IsLocal(s.ID)) {
		err = source.ErrUnknownLayout
	}
	return s, err
}

// readFiles returns the conversation of a session's file. A message or a part that
// cannot be read has no content, and so counts as damaged.
func readFiles(path string) (c conversation, err error) {
	if c.session, err = readSession(path); err != nil {
		return c, err
	}
	f := folderOf(path)
	files, err := f.files("message", c.ID)
	for _, file := range files {
		c.refs = append(c.refs, messageRef{id: idOf(file), stamp: file.Modified.UnixNano()})
	}
	c.load = func(ref messageRef) (message, error) {
		loaded := message{id: ref.id}
		loaded.info, _ = os.ReadFile(filepath.Join(string(f), "message", c.ID, ref.id+".json"))
		parts, err := f.files("part", ref.id)
		for _, file := range parts {
			data, _ := os.ReadFile(file.Path)
			loaded.parts = append(loaded.parts, part{idOf(file), data})
		}
		return loaded, err
	}
	return c, err
}

// activity adds the sizes and times of a session's files to its log.
func (f folder) activity(log source.Log, sessionID string) source.Log {
	files, _ := f.files("message", sessionID) // Scan reports these errors
	if len(files) > 0 {
		parts, _ := f.files("part", idOf(files[len(files)-1]))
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

// logs lists the sessions in scope, but for those whose ids are known: OpenCode
// leaves the files behind when it copies them to its database.
func (f folder) logs(s *source.Search, known map[string]bool) (logs []source.Log) {
	for _, project := range s.ListAll(filepath.Join(string(f), "session")) {
		files, err := f.files("session", project)
		s.Report(err)
		parentOf := func(id string) string {
			parent, _ := readSession(filepath.Join(string(f), "session", project, filepath.Base(id)+".json")) // one that was deleted ends the line
			return parent.Parent
		}
		for _, file := range files {
			if file.Modified.Before(s.Since.Add(-staleness)) || known[idOf(file)] {
				continue
			}
			session, err := readSession(file.Path)
			if err != nil {
				s.Report(fmt.Errorf("reading %s: %w", file.Path, err))
			} else if log := logOf(session, file.Path, parentOf); s.InScope(log, session.Directory) {
				if log = f.activity(log, session.ID); !log.Modified.Before(s.Since) {
					logs = append(logs, log)
				}
			}
		}
	}
	return logs
}

func idOf(file source.Log) string { return strings.TrimSuffix(filepath.Base(file.Path), ".json") }

// files lists the path, size and time of each JSON file of a kind that belongs to an owner.
func (f folder) files(kind, owner string) (files []source.Log, err error) {
	dir := filepath.Join(string(f), kind, owner)
	names, err := source.NamesIn(dir)
	for _, name := range names {
		if strings.HasSuffix(name, ".json") {
			files = append(files, source.Log{Path: filepath.Join(dir, name)})
		}
	}
	return source.Recent(files, time.Time{}), err
}
