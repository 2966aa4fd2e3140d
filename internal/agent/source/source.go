// Package source defines what every agent's reader does, and holds the parts
// that readers share.
package source

import (
	"errors"
	"time"

	"github.com/git-ctx/ctx/provenance"
)

// A Reader finds and reads one agent's logs. It never writes to them.
type Reader interface {
	// Agent returns the agent's short name.
	Agent() string
	// Find lists the logs that may be in scope. It runs on every commit, so it
	// looks at names and times, and at content only where it must. An agent that
	// is not installed has no logs, and that is no error.
	Find(env Env, scope Scope) ([]Log, error)
	// Scan reads a log from a cursor, in order, until yield returns false. It
	// returns the End of the last segment that was not open.
	Scan(log Log, from Cursor, yield func(Segment) bool) (Cursor, error)
}

// Errors that Scan returns.
var (
	// ErrReplaced means that the log no longer has what the cursor was made
	// from, and must be read again from its start.
	ErrReplaced = errors.New("the log was truncated or replaced")
	// ErrUnknownLayout means that no record of the log was understood.
	ErrUnknownLayout = errors.New("the log's layout is unknown")
)

// Env is the user whose logs are wanted.
type Env struct {
	Home   string
	Getenv func(string) string
}

// A Scope narrows a search for logs. The zero value takes them all.
type Scope struct {
	// Dirs are work trees. A session is in scope if it started in one of them,
	// below one or above one, or if its reader cannot tell cheaply.
	Dirs []string
	// Since leaves out logs that were last written before it.
	Since time.Time
}

// A Log is the record of one session, or of one of its subagents.
type Log struct {
	Agent    string
	Path     string
	Session  string // empty if only the content tells; several logs share a database's Path
	Thread   string // the subagent's id, if the log is a subagent's
	Size     int64  // with Modified, changes whenever the log does
	Modified time.Time
}

// A Cursor is a place in a log from which reading can go on. The zero value is
// the start. It holds none of the session's text, so it may be stored.
type Cursor struct {
	Offset int64  `json:"offset,omitempty"`
	Digest uint64 `json:"digest,omitempty"` // of what came before Offset
	State  string `json:"state,omitempty"`  // the reader's own
}

// A Segment is a stretch of a log that can be read again alone, from Start. It
// ends before a prompt, or after about 64 KB once no call awaits its result.
// [provenance.Merge] of all segments gives the whole session.
type Segment struct {
	Start, End Cursor
	Session    provenance.Session
	Damaged    int  // records that could not be read
	Open       bool // the last segment, which a later scan will give again, longer
}
