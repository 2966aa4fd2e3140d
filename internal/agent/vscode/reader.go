// Package vscode reads the chats of GitHub Copilot's agent mode in VS Code.
//
// A chat is one object that its log changes in place, and files beside it say what
// the calls asked for and what was undone. All of it is first turned into a list of
// events, which is also the form in which a chat is exported.
package vscode

import (
	"encoding/json"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/agent/source"
)

// lag is generous: VS Code saves once a minute, when it is idle.
const lag = 5 * time.Minute

// Reader returns the reader for Copilot in VS Code.
func Reader() source.Reader {
	return source.Reader{
		Name: "vscode-copilot", DisplayName: "Copilot in VS Code", Lag: lag, MarkerVars: []string{"COPILOT_AGENT"},
		Instructions: ".github/copilot-instructions.md", GitAINames: []string{"github-copilot"},

		Locate: locate, Identify: identify, Scan: source.Whole(read), Export: export,
	}
}

func identify(_ *source.Search, log source.Log) []source.Log {
	first := source.RecordAt(log.Path, 0)
	if first.Get("kind").Exists() {
		first = first.Get("v")
	}
	isChat := first.Get("requests").IsArray() && first.Get("creationDate").Exists() || first.Get("type").Is(eventChat)
	if log.Session = first.Get("sessionId").String(); !isChat || log.Session == "" {
		return nil
	}
	return []source.Log{log}
}

// read takes a chat whole, since any line may change what an earlier one said.
func read(log source.Log) (source.Segment, error) {
	c, err := readChat(log)
	if err != nil || c.size == 0 {
		return source.Segment{}, err
	}
	b := source.NewBuilder(log)
	for i, e := range c.events(log) {
		b.StartRecord(int64(i))
		e.addTo(b)
	}
	return source.Segment{End: source.Cursor{Offset: c.size}, Session: b.Session(), Damaged: c.damaged, Open: true}, nil
}

// export writes a chat's events. A line of the log itself may hold all turns at once,
// and so could not be withheld alone.
func export(log source.Log, w io.Writer) error {
	c, err := readChat(log)
	if err != nil {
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
