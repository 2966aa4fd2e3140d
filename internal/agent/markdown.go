package agent

import (
	"io"

	"github.com/git-ctx/ctx/internal/agent/generic"
	"github.com/git-ctx/ctx/internal/provenance"
)

// A Transcript is a session in the Markdown step form, with the commits and the
// time that its head names.
type Transcript = generic.Transcript

// ParseMarkdown returns the transcripts in a decoded file in the Markdown step
// form. Any other text has none.
func ParseMarkdown(text []byte) []Transcript { return generic.ParseMarkdown(text) }

// WriteMarkdown writes a transcript in the Markdown step form.
func WriteMarkdown(w io.Writer, transcript Transcript) error {
	return generic.WriteMarkdown(w, transcript)
}

// Numbered returns a session's steps, such that those of a Markdown transcript
// have the numbers that its author gave them.
func Numbered(session provenance.Session) []provenance.Step { return generic.Numbered(session) }
