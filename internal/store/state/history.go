package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
)

// historySize is the size at which a history starts a new file. It keeps one old one.
const historySize = 128 << 10

// A History is a file that says what became of recent commits, a line each.
type History string

// HistoryOf returns a repository's history.
func HistoryOf(repo *git.Repo) History { return History(repo.StatePath("history")) }

// An Event is one attempt to record a commit.
type Event struct {
	Commit   string    `json:"commit"`
	Made     time.Time `json:"made,omitzero"`
	Sessions []string  `json:"sessions,omitempty"` // that wrote the commit
	Cause    string    `json:"cause,omitempty"`    // of a missing or partial note
	Detail   string    `json:"detail,omitempty"`
	// Original means that the hooks saw it made, and would have carried any note that it was due.
	Original bool `json:"original,omitempty"`
	// Discards are what the work tree showed when it was made, and may show no longer.
	Discards map[string]provenance.Discard `json:"discards,omitempty"`
}

// Add appends events.
func (h History) Add(events ...Event) error {
	if info, err := os.Stat(string(h)); err == nil && info.Size() > historySize {
		_ = os.Rename(string(h), h.old()) // another process may have done so
	}
	return appendEvents(string(h), 0, events...)
}

// appendEvents starts on a new line, since a full disk may have cut the last one short.
func appendEvents(path string, flags int, events ...Event) error {
	lines := bytes.NewBufferString("\n")
	for _, event := range events {
		if err := json.NewEncoder(lines).Encode(event); err != nil {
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

// Latest returns the last event of each commit.
func (h History) Latest() map[string]Event { return latest(h.read()) }

func latest(lines []byte) map[string]Event {
	events := map[string]Event{}
	for line := range bytes.Lines(lines) {
		var event Event
		if len(line) > 1 && json.Unmarshal(line, &event) == nil {
			events[event.Commit] = event
		}
	}
	return events
}

// Discards returns those of each commit that has any.
func (h History) Discards() map[string]map[string]provenance.Discard {
	byCommit := map[string]map[string]provenance.Discard{}
	h.Last(func(event Event) bool {
		byCommit[event.Commit] = event.Discards
		return false
	}, `"discards":`)
	return byCommit
}

// Last returns the latest event that mentions one of the words and that accept
// takes. It decodes no others, because it runs on every recorded commit.
func (h History) Last(accept func(Event) bool, words ...string) (Event, bool) {
	return last(h.read(), accept, words...)
}

func last(lines []byte, accept func(Event) bool, words ...string) (Event, bool) {
	mentions := func(line []byte) bool {
		return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(line, []byte(word)) })
	}
	for rest := lines; len(rest) > 0; {
		start := bytes.LastIndexByte(rest[:len(rest)-1], '\n') + 1
		var event Event
		if line := rest[start:]; mentions(line) && json.Unmarshal(line, &event) == nil && accept(event) {
			return event, true
		}
		rest = rest[:start]
	}
	return Event{}, false
}

func (h History) read() []byte {
	// Either may be missing.
	old, _ := os.ReadFile(h.old())
	current, _ := os.ReadFile(string(h))
	return append(old, current...)
}

func (h History) old() string { return string(h) + ".old" }
