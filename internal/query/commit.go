package query

import (
	"slices"
	"strings"
	"sync"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/store/notes"
)

// A Commit is a commit, read together with its note.
type Commit struct {
	git.Commit
	Note *notes.Note // nil if none was found
	Link Link
	// Files is what the commit changes. In a [Blame] it may have only the
	// blamed lines.
	Files []File

	shallow   bool  // a shallow clone's history ends here, so it seems to add every line
	recovered bool  // it was rewritten where no hook ran, and the note is that of its predecessors
	refused   error // why a transcript of it was not read
	claims    []provenance.Claim
	damaged   int // lines of the note
	sessions  func() []provenance.Session
	naming    sync.Mutex
	tasks     map[callName]string
}

// Sessions returns the sessions behind the commit, earliest first. Git can copy
// a note to the wrong commit, so a session is left out if it claims lines and
// none of them is here.
func (c *Commit) Sessions() []provenance.Session {
	if c.sessions == nil {
		return nil
	}
	return c.sessions()
}

// Session returns the session that a source names, if the note has it.
func (c *Commit) Session(source provenance.Source) (provenance.Session, bool) {
	for _, session := range c.Sessions() {
		if session.Agent == source.Agent && session.ID == source.Session {
			return session, true
		}
	}
	return provenance.Session{}, false
}

// Tally counts the commit's added lines, less those of ignored files.
func (c *Commit) Tally() Tally { return tallyFiles(c.Files) }

// IsWorkTree reports whether this is the commit, with an id of zeros, that blame
// gives to uncommitted lines.
func (c *Commit) IsWorkTree() bool { return strings.Trim(c.ID, "0") == "" }

// ClaimsLines reports whether the note says who wrote any line. A transcript
// that was only attached to a commit does not.
func (c *Commit) ClaimsLines() bool { return len(c.claims) > 0 }

// setNote gives the commit its note. Sessions are decoded only if they are
// wanted, since blame needs none.
func (c *Commit) setNote(note *notes.Note, link Link) {
	c.Note, c.Link = note, link
	c.claims, c.damaged = note.FilesAndDamage()
	c.sessions = sync.OnceValue(func() []provenance.Session { return c.withoutStrays(note.Sessions()) })
}

func (c *Commit) withoutStrays(sessions []provenance.Session) []provenance.Session {
	stray := c.straySessions()
	return slices.DeleteFunc(sessions, func(s provenance.Session) bool { return stray[provenance.SessionName{Agent: s.Agent, ID: s.ID}] })
}

func nameOf(source provenance.Source) provenance.SessionName {
	return provenance.SessionName{Agent: source.Agent, ID: source.Session}
}

func (c *Commit) straySessions() map[provenance.SessionName]bool {
	stray := map[provenance.SessionName]bool{}
	for _, claim := range c.claims {
		for _, run := range claim.Runs {
			stray[nameOf(run.Source)] = true
		}
		for _, deletion := range claim.Deleted {
			stray[nameOf(deletion.Source)] = true
		}
	}
	for _, file := range c.Files {
		for _, line := range file.Added {
			delete(stray, nameOf(line.Source))
		}
		for _, deletion := range file.Deleted {
			delete(stray, nameOf(deletion.Source))
		}
	}
	return stray
}
