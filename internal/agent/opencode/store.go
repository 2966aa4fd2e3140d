package opencode

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/agent/source"
)

// A conversation is a session as a store has it: OpenCode's database, its older folder
// of JSON files, or a file that was exported from either.
type conversation struct {
	session
	refs    []messageRef // in order
	load    func(messageRef) (message, error)
	damaged int // records that belong to no message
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
	id      string
	stamp   int64
	created int64
	kind    string // in OpenCode 2's tables; empty elsewhere
	dir     string // where the session was then, if it has moved since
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

// withConversation opens a log's store for as long as use takes.
func withConversation(log source.Log, use func(conversation) error) (err error) {
	var c conversation
	switch head := source.Head(log.Path, headSize); {
	case isDatabase(head):
		var d *database
		if d, err = openDatabase(log.Path); err == nil {
			defer d.close()
			c, err = d.conversation(cmp.Or(log.Thread, log.Session))
		}
	case isExport(head):
		_, c, err = readExport(log.Path)
	case isSessionFile(log.Path):
		c, err = readFiles(log.Path)
	default:
		_, err = os.Stat(log.Path)
		err = cmp.Or(err, source.ErrUnknownLayout)
	}
	if err != nil {
		return err
	}
	if undone := slices.IndexFunc(c.refs, func(ref messageRef) bool { return ref.id == c.Revert.Message }); undone >= 0 && c.Revert.Part == "" {
		c.refs = c.refs[:undone]
	}
	return use(c)
}

// headSize bytes tell a database from an export.
const headSize = 256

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
