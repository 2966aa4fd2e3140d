// Package source defines what every agent's reader does, and holds the parts
// that readers share.
package source

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/provenance"
)

// A Reader describes one agent, and finds and reads its logs. It never writes to them.
type Reader struct {
	Name        string        // short, in lower case
	DisplayName string        // as its makers write it
	Retention   time.Duration // how long it keeps logs by default; 0 is for ever
	Lag         time.Duration // how long after an act it may write its log, if not at once
	SessionVars []string      // variables that name the session in its shell, best first
	MarkerVars  []string      // variables that only show that the shell is the agent's
	// Claims, if set, tells the agent from another that sets the same variables.
	Claims func(Env) bool

	Instructions string   // the file with a project's rules, if it is not AGENTS.md
	Settings     string   // the file in which its model is chosen, if there is one
	GitAINames   []string // what Git AI calls it, if not Name; the first is written

	// Locate lists the logs that may be in scope. It runs on every commit, so it
	// looks at names and times, and at content only where it must. An agent that
	// is not installed has no logs, and that is no problem.
	Locate func(*Search) []Log
	// Identify returns the logs that are in a file, with those of their subagents,
	// or none if the file is not this agent's.
	Identify func(s *Search, file Log) []Log
	Scan     Scanner

	// Companions, if set, lists the files that belong with a log and are not logs themselves.
	Companions func(Log) []string
	// Export is set where logs are not files of their own. It writes one as JSON Lines
	// that Identify accepts.
	Export func(Log, io.Writer) error
	// SharedFiles is set where the agent keeps records of all its sessions together.
	SharedFiles func(Env) []string
}

// A Scanner reads a log from a cursor, in order, until yield returns false. It
// returns the End of the last segment that was not open.
type Scanner func(log Log, from Cursor, yield func(Segment) bool) (Cursor, error)

// Find lists a user's logs that may be in scope.
func (r Reader) Find(env Env, scope Scope) ([]Log, error) {
	s := &Search{Env: env, Scope: scope}
	return r.results(s, r.Locate(s))
}

// Open returns the logs in the file at path.
func (r Reader) Open(path string) ([]Log, error) {
	s := &Search{}
	file, _ := Stat(Log{Path: path})
	return r.results(s, r.Identify(s, file))
}

func (r Reader) results(s *Search, logs []Log) ([]Log, error) {
	for i := range logs {
		logs[i].Agent = r.Name
	}
	return logs, errors.Join(s.problems...)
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

// Dir returns the folder that a variable names, or else the one at fallback in
// the home directory. It is empty if there is neither.
func (e Env) Dir(variable string, fallback ...string) string {
	dir := e.Var(variable)
	if dir == "~" || strings.HasPrefix(dir, "~/") {
		dir, fallback = "", []string{dir[1:]}
	}
	return cmp.Or(dir, Under(e.Home, fallback...))
}

// Var returns a variable's value. An Env without Getenv has no variables.
func (e Env) Var(name string) string {
	if e.Getenv == nil {
		return ""
	}
	return e.Getenv(name)
}

// A Scope narrows a search for logs. The zero value takes them all.
type Scope struct {
	// Dirs are work trees. A session is in scope if it started in one of them,
	// below one or above one, or if its reader cannot tell cheaply.
	Dirs []string
	// Sessions are ids of sessions that are in scope wherever they started.
	Sessions []string
	// Namesake, if set, takes in sessions whose folder may be one for [WasNamesake].
	Namesake string
	// Since leaves out logs that were last written before it.
	Since time.Time
	// Table, if set, spares the search what earlier ones have learnt.
	Table *Table
}

// Wants reports whether the scope names a session.
func (s Scope) Wants(session string) bool { return slices.Contains(s.Sessions, session) }

// A Log is the record of one session, or of one of its subagents.
type Log struct {
	Agent    string
	Path     string
	Session  string // empty if only the content tells; several logs share a database's Path
	Thread   string // the subagent's id, if the log is a subagent's
	Dir      string // stands in for the working directory if the log names none; callers may set it
	Size     int64  // with Modified, changes whenever the log does
	Modified time.Time
	// Restore, in a copy of a log, puts back the folders that it has stand-ins for.
	Restore *strings.Replacer `json:"-"`
	// Reads asks for the text of the files that were read. Callers may set it.
	Reads bool `json:"-"`
	// Brief lets a reader leave out what edits did to their files, and the output
	// of calls that succeeded. Callers may set it.
	Brief bool `json:"-"`
}

// A Cursor is a place in a log from which reading can go on. The zero value is
// the start. It holds none of the session's text, so it may be stored.
type Cursor struct {
	Offset int64  `json:"offset,omitempty"`
	Digest uint64 `json:"digest,omitempty"` // of what came before Offset
	State  string `json:"state,omitempty"`  // the reader's own
}

// A Segment is a stretch of a log that can be read again alone, from Start. It
// ends before a prompt, or after about 64 KB, once no call awaits its result.
// [provenance.Merge] of all segments gives the whole session. A response's
// usage can be in two segments: count it once by its id.
type Segment struct {
	Start, End Cursor
	Session    provenance.Session
	Damaged    int  // records that could not be read
	Open       bool // the last segment, which a later scan will give again, longer
}
