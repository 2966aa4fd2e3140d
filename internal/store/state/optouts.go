package state

import (
	"bytes"
	"errors"
	"os"

	"github.com/git-ctx/ctx/internal/git"
)

// Disabled is the cause of a commit that was made with recording off.
const Disabled = "disabled"

// OptOuts are the commits that were made with recording off. They keep the work
// behind those commits out of every later note, so none is ever dropped.
type OptOuts struct {
	path    string
	history History
}

// OptOutsOf returns a repository's opt-outs.
func OptOutsOf(repo *git.Repo) OptOuts { return OptOuts{repo.StatePath("opt-outs"), HistoryOf(repo)} }

// Add has an event on the disk before it returns. Call [Migrate] first.
func (o OptOuts) Add(event Event) error { return appendEvents(o.path, os.O_SYNC, event) }

// All returns them by commit.
func (o OptOuts) All() map[string]Event { return latest(o.read()) }

// Last returns the latest that accept takes, or the zero event.
func (o OptOuts) Last(accept func(Event) bool) Event {
	event, _ := last(o.read(), accept, Disabled)
	return event
}

func (o OptOuts) read() []byte {
	lines, err := os.ReadFile(o.path)
	if errors.Is(err, os.ErrNotExist) {
		return o.inHistory()
	}
	return lines
}

func (o OptOuts) inHistory() (lines []byte) {
	for line := range bytes.Lines(o.history.read()) {
		if bytes.Contains(line, []byte(`"cause":"`+Disabled+`"`)) {
			lines = append(lines, line...)
		}
	}
	return lines
}
