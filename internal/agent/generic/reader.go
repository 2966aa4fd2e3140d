// Package generic reads the two forms that tools without a reader can write:
// flat JSON Lines, and Markdown steps. It also writes the Markdown form.
package generic

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
)

const name = "generic"

// Reader returns the reader for both forms.
func Reader() source.Reader {
	return source.Reader{
		Name: name, DisplayName: "Transcript", Identify: identify, Scan: scan,
		Locate: func(*source.Search) []source.Log { return nil }, // these logs have no usual place
	}
}

// identify comes after all other readers', and so says what is wrong with a file that none can read.
func identify(s *source.Search, log source.Log) []source.Log {
	var err error
	if first := source.Sniff(log.Path, isFlat); first.Exists() && !hasMarkdownName(log.Path) {
		log.Session, err = flatSessionID(first), source.CheckUTF8(log.Path)
	} else {
		var whole source.Segment
		whole, err = readMarkdown(log)
		log.Session = whole.Session.ID
	}
	if errors.Is(err, source.ErrUnknownLayout) {
		err = source.CheckUTF8(log.Path) // JSON Lines are read as bytes, so UTF-16 ends here
	}
	if s.Report(err); err != nil || log.Session == "" {
		return nil
	}
	return []source.Log{log}
}

// hasMarkdownName keeps a transcript that quotes a flat record from passing for
// a flat log.
func hasMarkdownName(path string) bool {
	extension := strings.ToLower(filepath.Ext(strings.TrimSuffix(path, source.Compressed)))
	return extension == ".md" || extension == ".markdown"
}

func scan(log source.Log, from source.Cursor, yield func(source.Segment) bool) (source.Cursor, error) {
	if strings.HasPrefix(log.Session, markdownPrefix) {
		return source.Whole(readMarkdown)(log, from, yield)
	}
	return source.Lines(func(b *source.Builder) decoder { return decoder{b: b} })(log, from, yield)
}

// readMarkdown returns all of a file's transcripts as one session.
func readMarkdown(log source.Log) (source.Segment, error) {
	text, err := source.ReadFile(log.Path, source.MaxRecord)
	var parts []provenance.Session
	for _, transcript := range ParseMarkdown(text) {
		parts = append(parts, transcript.Session)
	}
	if err == nil && parts == nil {
		err = fmt.Errorf("reading %s: %w", log.Path, source.ErrUnknownLayout)
	}
	return source.Segment{Session: provenance.Merge(parts...), Open: true}, err
}

// contentID names a session that has no id, so that the same transcript is the
// same session wherever it is kept, and a different one is not.
func contentID(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:6])
}
