// Package agent finds the logs of coding agents and reads them as sessions.
//
// Each agent has a reader in a package below this one, and nothing outside
// knows their formats. [Find] lists logs cheaply, [Scan]
// reads one a segment at a time, and [Read] reads a whole session.
package agent

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/environ"
)

// The types that callers share with the readers.
type (
	// Env is the user whose logs are wanted.
	Env = source.Env
	// A Scope narrows a search for logs.
	Scope = source.Scope
	// A Log is the record of one session, or of one of its subagents.
	Log = source.Log
	// A Cursor is a place in a log from which reading can go on.
	Cursor = source.Cursor
	// A Segment is a stretch of a log that can be read again alone.
	Segment = source.Segment
)

// Errors that [Scan], [Read] and [Open] wrap.
var (
	ErrReplaced      = source.ErrReplaced
	ErrUnknownLayout = source.ErrUnknownLayout
)

// SizeOf returns about how much memory a step takes, without what its call showed.
func SizeOf(step provenance.Step) int { return source.SizeOf(step) }

// EnvOf returns the user who has an environment.
func EnvOf(env []string) Env { return Env{Home: environ.Home(env), Getenv: environ.Getter(env)} }

// A Problem is a reason why some of an agent's logs could not be listed.
type Problem struct {
	Agent string
	Err   error
}

func (p Problem) Error() string { return p.Agent + ": " + p.Err.Error() }

// Find lists every agent's logs that may be in scope. One agent's problem does
// not hide the logs of the others.
func Find(env Env, scope Scope) (logs []Log, problems []Problem) {
	for _, reader := range readers() {
		found, err := reader.Find(env, scope)
		logs = append(logs, found...)
		if err != nil {
			problems = append(problems, Problem{reader.Name, err})
		}
	}
	return logs, problems
}

// Near returns a test of whether a session that worked in a folder is in scope.
func Near(scope Scope) func(dir string) bool { return (&source.Search{Scope: scope}).Near }

// Open returns the logs in a file of any supported form, with those of their
// subagents.
func Open(path string) ([]Log, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	var firstErr error
	for _, reader := range readers() {
		logs, err := reader.Open(path)
		if len(logs) > 0 {
			return logs, err
		}
		firstErr = cmp.Or(firstErr, err)
	}
	if firstErr != nil {
		return nil, firstErr
	}
	if log, _ := source.Stat(Log{Path: path}); log.Size == 0 {
		return nil, fmt.Errorf("reading %s: the file is empty", path)
	}
	return nil, fmt.Errorf("reading %s: %w", path, ErrUnknownLayout)
}

// Scan reads a log from a cursor, in order, until yield returns false. It
// returns the End of the last segment that was not open.
func Scan(log Log, from Cursor, yield func(Segment) bool) (Cursor, error) {
	reader := readerOf(log.Agent)
	if reader.Scan == nil {
		return from, fmt.Errorf("reading %s: no reader for the agent %q", log.Path, log.Agent)
	}
	return reader.Scan(log, from, restoring(log, yield))
}

// Read merges whole logs of one session, and counts the damaged records. Beside
// an error it returns whatever could be read.
func Read(logs ...Log) (session provenance.Session, damaged int, err error) {
	var main, subagents []provenance.Session
	for _, log := range logs {
		parts := &main
		if log.Thread != "" {
			parts = &subagents
		}
		_, scanErr := Scan(log, Cursor{}, func(segment Segment) bool {
			*parts = append(*parts, segment.Session)
			damaged += segment.Damaged
			return true
		})
		err = errors.Join(err, scanErr)
	}
	return provenance.Merge(append(main, subagents...)...), damaged, err
}

// A Hint says that a process runs in an agent's shell. It tells where to look
// first, and is no evidence of who wrote anything.
type Hint struct {
	Agent   string
	Session string // empty if the agent does not say
}

// Active returns a hint for each agent whose variables are set. There are
// several when one agent started another.
func Active(env Env) []Hint {
	var hints []Hint
	for _, reader := range readers() {
		if reader.Claims != nil && !reader.Claims(env) {
			continue
		}
		if session := firstSet(env, reader.SessionVars); session != "" || firstSet(env, reader.MarkerVars) != "" {
			hints = append(hints, Hint{reader.Name, session})
		}
	}
	return hints
}

func firstSet(env Env, variables []string) string {
	for _, name := range variables {
		if value := env.Var(name); value != "" {
			return value
		}
	}
	return ""
}

// Names returns the short name of every agent that has a reader.
func Names() []string {
	var names []string
	for _, reader := range readers() {
		names = append(names, reader.Name)
	}
	return names
}
