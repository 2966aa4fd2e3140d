package cline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"strings"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// Cline writes a document anew at each change. Taken as a header and a line for each
// message, it only grows, and is read like any other log.

const (
	headerKey = "clineSession"

	maxDocument = 256 << 20
	// A document of this size is not converted again for each segment that is read.
	worthKeeping = 1 << 20
)

type header struct {
	ID       string `json:"id"`
	Thread   string `json:"threadId,omitempty"`
	Version  string `json:"version,omitempty"`
	Dir      string `json:"cwd,omitempty"`
	Started  string `json:"startTime,omitempty"`
	Headless bool   `json:"headless,omitempty"`
	Title    string `json:"title,omitempty"`
}

type conversion struct {
	of    source.Log
	lines []byte
}

var latest atomic.Pointer[conversion]

type inMemory struct{ *bytes.Reader }

func (inMemory) Close() error { return nil }

// openLines returns a document or an exported session as JSON Lines.
func openLines(log source.Log) (io.ReadCloser, error) {
	if !source.HasExtension(log.Path, ".json") {
		return source.OpenFile(log.Path)
	}
	log, _ = source.Stat(source.Log{Path: log.Path, Session: log.Session, Thread: log.Thread, Dir: log.Dir})
	if kept := latest.Load(); kept != nil && kept.of == log {
		return inMemory{bytes.NewReader(kept.lines)}, nil
	}
	document, err := source.ReadFile(log.Path, maxDocument)
	if len(document) == 0 { // bad bytes in a document spoil only their own text
		return inMemory{bytes.NewReader(nil)}, err
	}
	lines, err := convert(log, string(document))
	if err == nil && log.Size >= worthKeeping {
		latest.Store(&conversion{log, lines})
	}
	return inMemory{bytes.NewReader(lines)}, err
}

func convert(log source.Log, document string) ([]byte, error) {
	messages := gjson.Get(document, "messages")
	first := messages.Get("0")
	if !messages.IsArray() || first.Exists() && !first.Get("role").Exists() {
		return nil, source.ErrUnknownLayout
	}
	manifest := manifestOf(log)
	interactive := manifest.Get("interactive")
	h := header{
		ID: log.Session, Thread: log.Thread, Version: gjson.Get(document, "origin.version").Str,
		Dir: cmp.Or(manifest.Get("cwd").String(), log.Dir), Started: manifest.Get("started_at").String(),
		Headless: interactive.Exists() && !interactive.Bool(),
	}
	if log.Thread == "" {
		h.Title = source.OwnTitle(manifest.Get("metadata", "title").String(), typed(lazyjson.Parse([]byte(first.Raw))))
	}
	lines := bytes.NewBuffer(make([]byte, 0, len(messages.Raw)))
	encoder := json.NewEncoder(lines)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(map[string]header{headerKey: h})
	messages.ForEach(func(_, message gjson.Result) bool {
		for line := range strings.Lines(message.Raw) {
			lines.WriteString(strings.TrimSpace(line))
		}
		lines.WriteByte('\n')
		return true
	})
	return lines.Bytes(), err
}
