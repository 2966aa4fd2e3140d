// Package generic reads the two forms that tools without a reader can write:
// flat JSON Lines, and Markdown steps. It also writes the Markdown form.
package generic

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

const name = "generic"

// Reader is the [source.Reader] for both forms.
type Reader struct{}

// Traits implements [source.Reader].
func (Reader) Traits() source.Traits { return source.Traits{Name: name, DisplayName: "Transcript"} }

// Find implements [source.Reader]. These logs have no usual place.
func (Reader) Find(source.Env, source.Scope) ([]source.Log, error) { return nil, nil }

// Open implements [source.Reader].
func (Reader) Open(path string) ([]source.Log, error) {
	log, _ := source.Stat(source.Log{Agent: name, Path: path})
	if !hasMarkdownName(path) {
		flat, err := source.Sniff(path, func(record lazyjson.Value) bool {
			log.Session = flatSessionID(record)
			return isFlat(record)
		})
		if err != nil {
			return nil, err
		}
		if flat {
			if err := source.CheckUTF8(path); err != nil {
				return nil, err
			}
			return []source.Log{log}, nil
		}
	}
	session, err := readMarkdown(path)
	if err != nil {
		return nil, err
	}
	if session.ID == "" {
		return nil, source.CheckUTF8(path) // JSON Lines are read as bytes, so UTF-16 ends here
	}
	log.Session = session.ID
	return []source.Log{log}, nil
}

// hasMarkdownName keeps a transcript that quotes a flat record from passing for
// a flat log.
func hasMarkdownName(path string) bool {
	extension := strings.ToLower(filepath.Ext(strings.TrimSuffix(path, source.Compressed)))
	return extension == ".md" || extension == ".markdown"
}

// Scan implements [source.Reader]. A Markdown file is one open segment.
func (Reader) Scan(log source.Log, from source.Cursor, yield func(source.Segment) bool) (source.Cursor, error) {
	if !strings.HasPrefix(log.Session, markdownPrefix) {
		return source.ScanLines(log, from, flatDecoder{source.AbsPath("", log.Dir)}.decode, yield)
	}
	session, err := readMarkdown(log.Path)
	if err == nil && session.ID == "" {
		err = fmt.Errorf("reading %s: %w", log.Path, source.ErrUnknownLayout)
	}
	if err == nil {
		yield(source.Segment{Session: session, Open: true})
	}
	return source.Cursor{}, err
}

// readMarkdown returns all of a file's transcripts as one session.
func readMarkdown(path string) (provenance.Session, error) {
	text, err := source.ReadFile(path, source.MaxRecord)
	if err != nil {
		return provenance.Session{}, err
	}
	var parts []provenance.Session
	for _, transcript := range ParseMarkdown(text) {
		parts = append(parts, transcript.Session)
	}
	return provenance.Merge(parts...), nil
}

// contentID names a session that has no id, so that the same transcript is the
// same session wherever it is kept, and a different one is not.
func contentID(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:6])
}
