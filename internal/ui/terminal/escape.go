// Package terminal holds what every command needs to talk to a person: safe
// text, colour, the pager, progress and questions.
package terminal

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/git-ctx/ctx/internal/system/wording"
)

// Escape makes untrusted text safe to print. Control characters other than
// newline and tab, marks that reorder text, and invalid bytes become visible.
func Escape(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if utf8.ValidString(text) && !strings.ContainsFunc(text, isUnsafe) {
		return text
	}
	var safe strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case size == 1 && (r == utf8.RuneError || isUnsafe(r)):
			fmt.Fprintf(&safe, `\x%02x`, text[0])
		case isUnsafe(r):
			fmt.Fprintf(&safe, `\u%04x`, r)
		default:
			safe.WriteString(text[:size])
		}
		text = text[size:]
	}
	return safe.String()
}

// OneLine is [Escape] for text that must stay on one line. Each run of white
// space becomes one space.
func OneLine(text string) string { return Escape(wording.OneLine(text)) }

func isUnsafe(r rune) bool {
	if r < unicode.MaxASCII {
		return r < ' ' && r != '\n' && r != '\t'
	}
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Is reports whether a stream is a terminal.
func Is(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Columns returns the width of the terminal that stream is, or 0.
func Columns(stream any) int {
	file, ok := stream.(*os.File)
	if !ok {
		return 0
	}
	width, _, _ := term.GetSize(int(file.Fd())) // 0 if it is no terminal
	return width
}

// An Escaper applies [Escape] to a stream. It works a line at a time, so that no
// character is split, and must be closed.
type Escaper struct {
	Out     io.Writer
	partial []byte
}

func (e *Escaper) Write(data []byte) (int, error) {
	end := bytes.LastIndexByte(data, '\n') + 1
	if end > 0 {
		e.partial = append(e.partial, data[:end]...)
		if err := e.Close(); err != nil {
			return 0, err
		}
	}
	e.partial = append(e.partial, data[end:]...)
	return len(data), nil
}

// Close writes a last line that has no newline.
func (e *Escaper) Close() error {
	_, err := io.WriteString(e.Out, Escape(string(e.partial)))
	e.partial = e.partial[:0]
	return err
}
