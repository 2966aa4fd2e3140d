package state

import (
	"bytes"
	"errors"
	"os"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/outcome"
)

// OptOuts are the commits that were made with recording off. They keep the work
// behind those commits out of every later note, so none is ever dropped.
type OptOuts struct {
	path    string
	history outcome.History
}

// OptOutsOf returns a repository's opt-outs.
func OptOutsOf(repo *git.Repo) OptOuts {
	return OptOuts{repo.StatePath("opt-outs"), outcome.HistoryOf(repo)}
}

// Add has an outcome on the disk before it returns. Call [Migrate] first.
func (o OptOuts) Add(disabled outcome.Outcome) error {
	return outcome.Append(o.path, os.O_SYNC, disabled)
}

// Read returns them all.
func (o OptOuts) Read() outcome.Lines {
	lines, err := os.ReadFile(o.path)
	if errors.Is(err, os.ErrNotExist) {
		return disabledIn(o.history.Read())
	}
	return lines
}

func disabledIn(history outcome.Lines) (lines []byte) {
	for line := range bytes.Lines(history) {
		if bytes.Contains(line, []byte(`"cause":"`+outcome.Disabled+`"`)) {
			lines = append(lines, line...)
		}
	}
	return lines
}
