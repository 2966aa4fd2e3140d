package opencode

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/agent/source"
)

// A store holds sessions: OpenCode's database, its older folder of JSON files,
// or a file that was exported from either.
type store interface {
	session(id string) (session, error)
	// messages lists a session's messages in order.
	messages(sessionID string) ([]messageRef, error)
	load(messageRef) (message, error)
	io.Closer
}

// A session is a row of OpenCode's list, in the form that its JSON files have.
// A subagent is a session with a parent.
type session struct {
	ID        string `json:"id"`
	Parent    string `json:"parentID,omitempty"`
	Directory string `json:"directory"`
	Title     string `json:"title"`
	Version   string `json:"version"`
	Time      struct {
		Created int64 `json:"created"`
	} `json:"time"`
	// Revert names the first message that was undone. The next prompt deletes them.
	Revert struct {
		Message string `json:"messageID"`
		Part    string `json:"partID"` // set if the message's start stands
	} `json:"revert,omitzero"`
}

// A messageRef names a message. Messages are changed in place, and its stamp
// changes when one does.
type messageRef struct {
	sessionID, id string
	stamp         int64
	created       int64
	kind          string // in OpenCode 2's tables; empty elsewhere
	dir           string // where the session was then, if it has moved since
}

// A message is a prompt or one response of the model, as JSON.
type message struct {
	id    string
	info  []byte
	parts []part
}

type part struct {
	id   string
	data []byte
}

func openStore(path string) (store, error) {
	switch head := readHead(path); {
	case isDatabase(head):
		return openDatabase(path)
	case isExport(head):
		return openExport(path)
	case isSessionFile(path):
		return folder{root: filepath.Join(path, "..", "..", ".."), sessionFile: path}, nil
	}
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	return nil, source.ErrUnknownLayout
}

// withSession opens a log's store for as long as use takes.
func withSession(log source.Log, use func(store, session, []messageRef) error) (err error) {
	from, err := openStore(log.Path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, from.Close()) }()
	s, err := from.session(cmp.Or(log.Thread, log.Session))
	if err != nil {
		return err
	}
	refs, err := from.messages(s.ID)
	if err != nil {
		return err
	}
	if undone := slices.IndexFunc(refs, func(ref messageRef) bool { return ref.id == s.Revert.Message }); undone >= 0 && s.Revert.Part == "" {
		refs = refs[:undone]
	}
	return use(from, s, refs)
}

// readHead returns the start of a file, or nothing if it cannot be read.
func readHead(path string) []byte {
	file, err := source.OpenFile(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	head := make([]byte, 256)
	length, _ := io.ReadFull(file, head)
	return head[:length]
}

func isDatabase(head []byte) bool { return bytes.HasPrefix(head, []byte("SQLite format 3\x00")) }

func isSessionFile(path string) bool {
	file := filepath.Base(path)
	return strings.HasPrefix(file, "ses_") && strings.HasSuffix(file, ".json") && filepath.Base(filepath.Join(path, "..", "..")) == "session"
}

// staleness is how far a session's own time may lag behind its last message.
const staleness = 24 * time.Hour

// logOf names the log of a session. A subagent's belongs to the session at the
// top of its line of parents.
func logOf(s session, path string, parentOf func(id string) string) source.Log {
	const maxDepth = 32
	log := source.Log{Path: path, Session: s.ID}
	for parent, depth := s.Parent, 0; parent != "" && depth < maxDepth; parent, depth = parentOf(parent), depth+1 {
		log.Session, log.Thread = parent, s.ID
	}
	return log
}

func inScope(s session, log source.Log, scope source.Scope, places source.Places) bool {
	return scope.Wants(log.Session) || scope.Wants(s.ID) || places.Near(s.Directory)
}
