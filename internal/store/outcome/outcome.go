// Package outcome says what became of recent commits. Recording writes it, and
// status, rewrites and look-up read it. None of it is a session's text.
package outcome

import (
	"time"

	"github.com/git-ctx/ctx/internal/agent"
)

// An Outcome is what recording has made of a commit so far. Examining the commit
// gives one, and the draft, the queue, the opt-outs and the history each keep it.
type Outcome struct {
	Commit   string    `json:"commit"`
	Made     time.Time `json:"made,omitzero"`
	Sessions []string  `json:"sessions,omitempty"` // that wrote it
	// Lines is how many they explain, blank ones aside. A later look at a queued commit
	// revises the attribution only if it explains more, since a rewrite may have corrected it.
	Lines  int    `json:"lines,omitempty"`
	Cause  Cause  `json:"cause,omitempty"` // of a missing or partial note
	Detail string `json:"detail,omitempty"`
	// Original means that the hooks saw it made, and would have carried any note that it was due.
	Original bool `json:"original,omitempty"`
	Pending
}

// Pending is the part of an outcome that matters only while its commit waits.
type Pending struct {
	WorkTree string       `json:"work_tree,omitempty"` // where it was made
	Hints    []agent.Hint `json:"hints,omitempty"`     // of the shell that made it
	Heirs    []string     `json:"heirs,omitempty"`     // the commits that have replaced it since, and share its note
	// Stamp identifies the logs as they were at the last attempt that ran to its
	// end. There is no point in another until they change.
	Stamp uint64 `json:"stamp,omitempty"`
	// Unfinished means that a log will have more to say about the commit.
	Unfinished bool `json:"unfinished,omitempty"`
	// Awaited means that changes are unexplained, and an agent that writes its log late is at work.
	Awaited bool `json:"awaited,omitempty"`
	// Urgent means that more than the end of a turn may be missing from the note.
	Urgent bool `json:"-"`
}

// Retry reports whether another attempt may do better with the same logs.
func (o Outcome) Retry() bool {
	return o.Cause == Deadline || o.Cause == Failed || o.Cause == BadSetting
}

// Late reports whether lines are unexplained that a log may yet account for.
func (o Outcome) Late() bool { return o.Cause == LateLog || o.Cause == MissingLog }
