// Package vscode reads the chats of GitHub Copilot's agent mode in VS Code.
//
// A chat is one object that its log changes in place, and files beside it say what
// the calls asked for and what was undone. All of it is first turned into a list of
// events, which is also the form in which a chat is exported.
package vscode

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

const (
	name = "vscode-copilot"
	// lag is generous: VS Code saves once a minute, when it is idle.
	lag = 5 * time.Minute
)

// Reader is the [source.Reader] for Copilot in VS Code.
type Reader struct{}

// Traits implements [source.Reader].
func (Reader) Traits() source.Traits {
	return source.Traits{
		Name: name, DisplayName: "Copilot in VS Code", Lag: lag,
		Instructions: ".github/copilot-instructions.md", GitAINames: []string{"github-copilot"},
		MarkerVars: []string{"COPILOT_AGENT"},
	}
}

// Open implements [source.Reader].
func (Reader) Open(path string) ([]source.Log, error) {
	log, _ := source.Stat(source.Log{Agent: name, Path: path})
	_, err := source.Sniff(path, func(first lazyjson.Value) bool {
		if first.Get("kind").Exists() {
			first = first.Get("v")
		}
		if first.Get("requests").IsArray() && first.Get("creationDate").Exists() || first.Get("type").Is(eventChat) {
			log.Session = first.Get("sessionId").String()
		}
		return true
	})
	if log.Session == "" {
		return nil, err
	}
	return []source.Log{log}, nil
}

// Scan implements [source.Reader]. Any line may change what an earlier one said,
// so a chat is one segment that stays open.
func (Reader) Scan(log source.Log, from source.Cursor, yield func(source.Segment) bool) (source.Cursor, error) {
	if from != (source.Cursor{}) {
		return from, fmt.Errorf("reading %s: %w", log.Path, source.ErrReplaced)
	}
	c, err := readChat(log.Path)
	if log.Size == 0 && errors.Is(err, fs.ErrNotExist) {
		return from, nil // VS Code has yet to save it
	}
	if err != nil || c.size == 0 {
		return from, err
	}
	b := source.NewBuilder(log)
	for i, e := range c.events(log) {
		b.StartRecord(int64(i))
		e.addTo(b)
	}
	yield(source.Segment{End: source.Cursor{Offset: c.size}, Session: b.Session(), Damaged: c.damaged, Open: true})
	return from, nil
}

// Export writes a chat's events as JSON Lines that [Reader.Open] accepts. A line of
// the log itself may hold all turns at once, and so could not be withheld alone.
func (Reader) Export(log source.Log, w io.Writer) error {
	c, err := readChat(log.Path)
	if err != nil && (log.Size > 0 || !errors.Is(err, fs.ErrNotExist)) {
		return err
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, e := range c.events(log) {
		if !json.Valid(e.Input) {
			e.Input = nil
		}
		if err := encoder.Encode(e); err != nil {
			return err
		}
	}
	return nil
}

// beside returns a path in the storage of the workspace that has a log.
func beside(log string, names ...string) string {
	return filepath.Join(filepath.Dir(filepath.Dir(log)), filepath.Join(names...))
}

// stem returns the session's id in a log's name, if the name is a log's.
func stem(file string) (id string, isLog bool) {
	return strings.CutSuffix(strings.TrimSuffix(strings.TrimSuffix(filepath.Base(file), source.Compressed), "l"), ".json")
}
