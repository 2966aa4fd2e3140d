package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A stream is what flows through a pipe, piece by piece.
type stream []piece

type pieceKind uint8

const (
	spelled   pieceKind = iota // text that the command spells out
	content                    // a file's content, perhaps through filter
	listing                    // the names of files
	generated                  // a program's own output
	opaque                     // anything else: it may be anyone's text
)

type piece struct {
	kind   pieceKind
	text   string // the text, or the file's path
	filter func([]string) []string
	names  []word
}

func spell(text string) stream { return stream{{kind: spelled, text: text}} }

// literal returns the stream's text, if all of it is known.
func (s stream) literal() (string, bool) {
	var text strings.Builder
	for _, p := range s {
		if p.kind != spelled || text.Len() > maxCommand {
			return "", false
		}
		text.WriteString(p.text)
	}
	return text.String(), len(s) > 0
}

func (s stream) files() []word {
	if len(s) == 1 {
		return s[0].names
	}
	return nil
}

func (w *walker) read(name word) piece {
	if path := w.resolve(name.text); path != "" && !name.glob {
		return piece{kind: content, text: path}
	}
	return piece{kind: opaque}
}

// input returns what a statement reads, given its redirections.
func (w *walker) input(redirects []*syntax.Redirect, in stream) stream {
	for _, r := range redirects {
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			in = spell(w.heredoc(r))
		case syntax.WordHdoc:
			in = spell(w.word(r.Word).text + "\n")
		case syntax.RdrIn:
			in = stream{w.read(w.word(r.Word))}
		}
	}
	return in
}

func (w *walker) heredoc(r *syntax.Redirect) string {
	if r.Hdoc == nil {
		return ""
	}
	if delimiter := r.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
		return r.Hdoc.Lit()
	}
	return w.expand(r.Hdoc.Parts, heredocEscapes).text
}

// redirect sends a statement's output where it is told to go, and returns what
// is left for the pipe.
func (w *walker) redirect(redirects []*syntax.Redirect, out stream) stream {
	for _, r := range redirects {
		if r.N != nil && r.N.Value != "1" {
			continue
		}
		switch r.Op {
		case syntax.RdrOut, syntax.RdrClob, syntax.RdrAll, syntax.AppOut, syntax.AppAll:
			w.save(out, w.word(r.Word), r.Op == syntax.AppOut || r.Op == syntax.AppAll)
			out = nil
		}
	}
	return out
}

// save notes the effect of writing a stream to a file.
func (w *walker) save(s stream, name word, appending bool) {
	effect := w.target(Write, name)
	if appending {
		effect.Op = Append
	}
	if text, ok := s.literal(); ok {
		effect.Text, w.creative = text, w.creative || effect.Path != ""
		w.emit(effect)
		return
	}
	for _, p := range s {
		switch {
		case p.kind == spelled:
			w.emit(Effect{Op: Insert, Path: effect.Path, Text: p.text})
		case appending || len(s) > 1:
		case p.kind == generated:
			w.emit(Effect{Op: Generate, Path: effect.Path})
		case p.kind == content:
			w.emit(Effect{Op: Copy, Path: effect.Path, From: p.text})
			if p.filter != nil {
				w.emit(Effect{Op: Filter, Path: effect.Path, Filter: p.filter})
			}
		}
	}
}
