package jsondoc

import (
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
)

// Log is the document of ctx log.
type Log struct {
	Version     int        `json:"version"`
	Commits     []LogEntry `json:"commits"`
	More        bool       `json:"more"` // older commits were left out
	Totals      Tally      `json:"totals"`
	Agents      []Group    `json:"by_agent"`
	Models      []Group    `json:"by_model"`
	Directories []Group    `json:"by_directory"`
}

// A LogEntry is one commit.
type LogEntry struct {
	Commit
	Sessions []SessionName `json:"sessions"`
	Added    Tally         `json:"added"`
}

// A SessionName identifies a session.
type SessionName struct {
	Agent string `json:"agent"`
	ID    string `json:"session"`
}

// A Group is the lines of one agent, model or directory.
type Group struct {
	Name    string `json:"name"`
	Commits int    `json:"commits"`
	Added   Tally  `json:"added"`
}

// NewLog converts a log.
func NewLog(log *query.Log) Log {
	return Log{
		Version, each(log.Entries, newLogEntry), log.More, newTally(log.Total),
		each(log.Agents, newGroup), each(log.Models, newGroup), each(log.Directories, newGroup),
	}
}

func newLogEntry(e query.LogEntry) LogEntry {
	sessions := each(e.Sessions, func(name provenance.SessionName) SessionName { return SessionName(name) })
	return LogEntry{newHeader(e.Commit, e.Link, e.Task), sessions, newTally(e.Tally)}
}

func newGroup(g query.Group) Group { return Group{g.Name, g.Commits, newTally(g.Tally)} }
