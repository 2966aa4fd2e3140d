package outcome

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/git-ctx/ctx/internal/git"
)

// historySize is the size at which a history starts a new file. It keeps one old one.
const historySize = 128 << 10

// A History is a file that says what became of recent commits, a line each.
// It may be lost at any time.
type History string

// HistoryOf returns a repository's history.
func HistoryOf(repo *git.Repo) History { return History(repo.StatePath("history")) }

// Add appends outcomes.
func (h History) Add(outcomes ...Outcome) error {
	if info, err := os.Stat(string(h)); err == nil && info.Size() > historySize {
		_ = os.Rename(string(h), h.old()) // another process may have done so
	}
	return Append(string(h), 0, outcomes...)
}

// Read returns what it has. Either of its files may be missing.
func (h History) Read() Lines {
	old, _ := os.ReadFile(h.old())
	current, _ := os.ReadFile(string(h))
	return append(old, current...)
}

func (h History) old() string { return string(h) + ".old" }

// Append adds outcomes to a file of [Lines], which it opens with the further flags given.
// It starts on a new line, since a full disk may have cut the last one short.
func Append(path string, flags int, outcomes ...Outcome) error {
	lines := bytes.NewBufferString("\n")
	for _, o := range outcomes {
		o.Pending = Pending{}
		if err := json.NewEncoder(lines).Encode(o); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE|flags, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(lines.Bytes())
	return errors.Join(err, file.Close())
}

// Lines are outcomes as JSON, a line each, oldest first.
type Lines []byte

// Latest returns the last outcome of each commit.
func (l Lines) Latest() map[string]Outcome {
	outcomes := map[string]Outcome{}
	for line := range bytes.Lines(l) {
		var o Outcome
		if len(line) > 1 && json.Unmarshal(line, &o) == nil {
			outcomes[o.Commit] = o
		}
	}
	return outcomes
}

// Last returns the latest outcome that mentions a word and that accept takes, or the
// zero one. It decodes no others, because it runs on every recorded commit.
func (l Lines) Last(word string, accept func(Outcome) bool) Outcome {
	for rest := l; len(rest) > 0; {
		start := bytes.LastIndexByte(rest[:len(rest)-1], '\n') + 1
		if line := rest[start:]; bytes.Contains(line, []byte(word)) {
			if o := (Outcome{}); json.Unmarshal(line, &o) == nil && accept(o) {
				return o
			}
		}
		rest = rest[:start]
	}
	return Outcome{}
}
